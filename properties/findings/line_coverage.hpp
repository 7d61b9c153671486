// How far exploration got with each line of the user's own code.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings/source_line.hpp"

namespace atomverify {

/// In rising order. `partly` is only said of a line: some of it ran, and some never did.
enum class Reached : std::uint8_t { never, partly, alone, in_race };

/// One instruction, as seen from one of the user's lines: its own, or that of a call which was
/// inlined around it.
struct CodeReached {
  SourceLine source;
  /// 0 if unknown.
  int column = 0;
  Reached reached{};
  /// An access, a call or a comparison. A compiler moves other instructions across branches, so
  /// they cannot show that a part of a line never ran.
  bool stays_in_place = true;
};

/// Each list ascends, and a line is in one of them.
struct FileCoverage {
  std::string file;
  std::vector<int> never_ran;
  std::vector<int> partly_ran;
  std::vector<int> never_raced;
  std::vector<int> raced;
};
ATOMVERIFY_MEMBERS(FileCoverage, file, never_ran, partly_ran, never_raced, raced)

/// The lines that have code, in the functions that the tested entries can reach.
struct LineCoverage {
  /// Why there are no files, if there are none.
  Sparse<std::string> unavailable;
  std::vector<FileCoverage> files;

  /// A line gets as far as it got in either.
  LineCoverage& operator+=(const LineCoverage& more);
};
ATOMVERIFY_MEMBERS(LineCoverage, unavailable, files)

/// A template's or an inlined function's code counts as run if any copy of it ran.
LineCoverage coverage_of_lines(std::span<const CodeReached> code);

}  // namespace atomverify
