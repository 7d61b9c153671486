// `verify merge`: one report and one exit code from several.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atomverify {

struct Merged {
  std::string text;
  std::string json;
  int exit_code;
};

/// Unites the shards of one campaign, or puts whole reports side by side. What is missing or
/// unfinished never passes. Throws Error, naming the files, if they do not belong together.
Merged merge_reports(const std::vector<std::filesystem::path>& paths);

}  // namespace atomverify
