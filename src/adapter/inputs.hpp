// What went into a module, as its tools tell it. Nothing here guesses where a compiler looks.
//
// Each step has two digests. Its key says whether the step may be skipped, and so holds everything.
// Its sources say whether two shards tested the same code, and so hold no path.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace atomverify {

struct Digests {
  /// Nothing if the step reads what cannot be seen beforehand.
  std::optional<std::string> key;
  std::string sources;
};

/// Of a preprocessor's output, and the files that its line markers name.
Digests digests_of_preprocessed(std::string_view text, const std::filesystem::path& directory);

/// Of the commands that a compiler driver would run, with launchers, response files and
/// -march=native resolved, and of each program and file that they name. Words that differ between
/// the two listings are temporary names.
Digests digests_of_dry_run(const std::string& listing, const std::string& second_listing,
                           const std::filesystem::path& directory);

using Files = std::set<std::filesystem::path>;

/// The files in a linker's --trace and --dependency-file.
Files linker_inputs_in(const std::string& listing, const std::filesystem::path& directory);

/// By their contents alone.
std::string digest_of_files(const Files& files);

/// An OpenCL device does not tell what it reads, so this follows every #include, taken or not.
Files reachable_by_include(const std::filesystem::path& source,
                           const std::vector<std::string>& folders);

}  // namespace atomverify
