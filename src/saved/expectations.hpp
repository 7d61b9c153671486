// The TOML file of known findings, which `--expect` tolerates.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atomverify {

inline constexpr int expectations_format = 1;

struct Expectation {
  std::string id;
  std::string reason;
  /// Each limits what is tolerated, unless it is empty.
  std::vector<std::string> types;
  std::vector<std::string> backends;

  bool operator==(const Expectation&) const = default;
};

/// Throws Error with the file, the line and the cause.
std::vector<Expectation> read_expectations(const std::filesystem::path& path);

/// The file that tolerates the report's findings. An earlier expectation keeps its reason, and is
/// dropped only if every result calls it gone: a narrower run must not lose it.
std::string expectations_text(const std::string& report_json,
                              const std::vector<Expectation>& earlier);

}  // namespace atomverify
