// A report as a list of checks, which is how every CI system wants to see it.
#pragma once

#include "report/render/render.hpp"

namespace atomverify::doc {

enum class CheckKind : std::uint8_t { run, contract, finding, expected, gone, race, skipped };

struct Place {
  std::filesystem::path file;
  int line = 0;
};

/// Its texts are printable; `name` and `message` are one line each.
struct Check {
  CheckKind kind;
  /// A pass if the check has no effect on the report's verdict.
  Verdict verdict;
  std::string name;
  std::string message;
  std::string detail;
  /// The most telling first.
  std::vector<Place> places;
  /// A finding whose cause an earlier check has told and proven.
  bool follows_another = false;

  /// The verdict, or why there is none: "expected", "gone", "warning" or "skipped".
  [[nodiscard]] std::string_view label() const;

  /// Whether its detail is worth showing in a summary.
  [[nodiscard]] bool has_proof() const {
    return (kind == CheckKind::finding || kind == CheckKind::run) && !detail.empty() &&
           !follows_another;
  }
};

struct Suite {
  std::string title;
  std::vector<Check> checks;
  std::string evidence;
};

/// One suite for each result, and one more for what concerns the whole report. Unless the report
/// passes, some check other than a contract's does not.
std::vector<Suite> suites_of(const Report& report);

}  // namespace atomverify::doc
