#include "findings/line_coverage.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace atomverify {
namespace {

/// By file and line.
using ReachedLines = std::map<std::string, std::map<int, Reached>>;

/// In the order of `Reached`.
constexpr std::array line_lists{&FileCoverage::never_ran, &FileCoverage::partly_ran,
                                &FileCoverage::never_raced, &FileCoverage::raced};

std::vector<FileCoverage> listed_by_file(const ReachedLines& reached) {
  std::vector<FileCoverage> files;
  for (const auto& [file, lines] : reached) {
    files.push_back({.file = file});
    for (const auto& [line, how_far] : lines) {
      (files.back().*line_lists.at(static_cast<std::size_t>(how_far))).push_back(line);
    }
  }
  return files;
}

void raise_to(ReachedLines& reached, const std::vector<FileCoverage>& files) {
  for (const FileCoverage& file : files) {
    for (std::size_t list = 0; list < line_lists.size(); ++list) {
      for (const int line : file.*line_lists[list]) {
        Reached& so_far = reached[file.file][line];
        so_far = std::max(so_far, static_cast<Reached>(list));
      }
    }
  }
}

/// All copies of what stands at one column of a line.
struct Expression {
  Reached furthest{};
  bool stays_in_place = false;
};

Reached reach_of_line(const std::map<int, Expression>& by_column) {
  Reached furthest = Reached::never;
  Reached least = Reached::in_race;
  for (const auto& [column, expression] : by_column) {
    furthest = std::max(furthest, expression.furthest);
    least = expression.stays_in_place ? std::min(least, expression.furthest) : least;
  }
  return furthest == Reached::never ? furthest : std::clamp(least, Reached::partly, furthest);
}

}  // namespace

LineCoverage& LineCoverage::operator+=(const LineCoverage& more) {
  ReachedLines reached;
  raise_to(reached, files);
  raise_to(reached, more.files);
  files = listed_by_file(reached);
  if (!files.empty()) {
    unavailable.clear();
  } else if (unavailable.empty()) {
    unavailable = more.unavailable;
  }
  return *this;
}

LineCoverage coverage_of_lines(std::span<const CodeReached> code) {
  std::map<std::string, std::map<int, std::map<int, Expression>>> expressions;
  for (const CodeReached& each : code) {
    Expression& expression = expressions[each.source.file][each.source.line][each.column];
    expression.furthest = std::max(expression.furthest, each.reached);
    expression.stays_in_place = expression.stays_in_place || each.stays_in_place;
  }
  ReachedLines reached;
  for (const auto& [file, lines] : expressions) {
    for (const auto& [line, by_column] : lines) {
      reached[file][line] = reach_of_line(by_column);
    }
  }
  return {std::string(code.empty() ? "the module has no debug lines in your own files" : ""),
          listed_by_file(reached)};
}

}  // namespace atomverify
