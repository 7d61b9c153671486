// `verify diff`: what changed between reports A and B. Its members are the fields of the JSON.
#pragma once

#include "report/report.hpp"

namespace atomverify {

enum class Topic : std::uint8_t {
  setup,
  result,
  verdict,
  finding,
  operation_grid,
  type_grid,
  groups,
  probe,
  race,
  not_covered
};

template <>
struct Naming<Topic> {
  static constexpr std::array names{"setup",     "result", "verdict", "finding", "operation-grid",
                                    "type-grid", "groups", "probe",   "race",    "not-covered"};
};

namespace doc {

/// Null in JSON, where an empty `std::optional` is left out.
template <class T>
struct OrNull : std::optional<T> {};

struct Identity {
  Backend backend;
  std::string subject;
  OrNull<Memory> memory;
  bool emulated = false;
};
ATOMVERIFY_MEMBERS(Identity, backend, subject, memory, emulated)

/// One side is null if a result has no counterpart.
struct Compared {
  OrNull<Identity> a, b;
};
ATOMVERIFY_MEMBERS(Compared, a, b)

struct Difference {
  Topic topic{};
  /// Null if it is of the reports as wholes.
  OrNull<Compared> results;
  std::string item;
  /// What each report says of the item; null if it says nothing.
  OrNull<std::string> a, b, note;
  /// False for the set-up, which may differ between results that are the same.
  bool counts = false;
};
ATOMVERIFY_MEMBERS(Difference, topic, results, item, a, b, note, counts)

/// One benchmark point that both reports have, in calls per second.
struct Speed {
  Compared results;
  std::string item;
  double a = 0, b = 0, ratio = 0;
  /// Whether the spreads lie apart.
  bool changed = false;
};
ATOMVERIFY_MEMBERS(Speed, results, item, a, b, ratio, changed)

struct Comparison {
  int schema = report_schema;
  /// A pass if the results are the same.
  Verdict verdict{};
  Action action = Action::diff;
  std::string a, b;
  std::vector<Difference> differences;
  std::vector<Speed> speeds;
};
ATOMVERIFY_MEMBERS(Comparison, schema, verdict, action, a, b, differences, speeds)

std::string json_text(const Comparison& comparison);

/// Compares what both runs examined; seeds, timings, lines and counts of evidence are no
/// difference. A finding or a warning in one result alone always is one, which says why if the
/// other run could not have met it.
std::vector<Difference> differences_between(const Result& a, const Result& b);

/// One for each name that has different values. An empty value does not apply.
std::vector<Difference> setup_differences(const std::map<std::string, std::string>& a,
                                          const std::map<std::string, std::string>& b);

Difference difference(Topic topic, std::string item, const std::string& a, const std::string& b,
                      const std::string& note = "");

struct Diff {
  Comparison comparison;
  std::string text;
};

/// Throws Error, naming the file, if one is no report, and if neither holds a result.
Diff diff_reports(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace doc
}  // namespace atomverify
