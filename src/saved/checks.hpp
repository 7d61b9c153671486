// A report as a list of checks, which is how every CI system wants to see it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

enum class Topic : std::uint8_t { run, contract, finding, expected, gone, race, skipped };

struct Place {
  std::filesystem::path file;
  int line = 0;
};

/// Its texts are printable; `name` and `message` are one line each.
struct Check {
  Topic topic;
  /// A pass if the check has no effect on the report's verdict.
  Verdict verdict;
  std::string name;
  std::string message;
  std::string detail;
  /// The most telling first.
  std::vector<Place> places;

  /// The verdict, or why there is none: "expected", "gone", "warning" or "skipped".
  [[nodiscard]] std::string_view label() const;
};

struct Suite {
  std::string title;
  std::vector<Check> checks;
  std::string evidence;
};

/// One suite for each result, and one more for what concerns the whole report. Unless the report
/// passes, some check other than a contract's does not.
std::vector<Suite> suites_of(const Json& report);

}  // namespace atomverify::saved
