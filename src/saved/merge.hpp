// `verify merge`: one report and one exit code from several.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "system/verdict.hpp"

namespace atomverify {

struct Merged {
  std::string text;
  std::string json;
  Verdict verdict;
};

/// Unites the shards of one campaign, or puts whole reports side by side. What is missing or
/// unfinished never passes. Throws Error, naming the files, if they do not belong together.
Merged merge_reports(const std::vector<std::filesystem::path>& paths);

}  // namespace atomverify
