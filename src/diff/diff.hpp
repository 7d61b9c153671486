// What changed between two saved reports.
#pragma once

#include <filesystem>
#include <string>

namespace atomverify {

struct Difference {
  std::string text;
  std::string json;
  /// Speaks of the results alone. The set-up and the speeds may differ.
  bool same = true;
};

/// Seeds, timings, line numbers and evidence counts are no difference. Throws Error, naming the
/// file, if one is no report, and if neither holds a result.
Difference diff_reports(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace atomverify
