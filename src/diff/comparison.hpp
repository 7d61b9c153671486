// The differences between reports A and B.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "diff/summary.hpp"

namespace atomverify::diff {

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

constexpr std::string_view name_of(Topic topic) {
  constexpr std::array names{"setup",     "result", "verdict", "finding", "operation-grid",
                             "type-grid", "groups", "probe",   "race",    "not-covered"};
  return names.at(static_cast<std::size_t>(topic));
}

struct Change {
  Topic topic = Topic::setup;
  std::string item;
  /// What each report says of the item; empty if it says nothing.
  std::string a;
  std::string b;
  std::string note;

  [[nodiscard]] bool is_of_results() const { return topic != Topic::setup; }
};

using Changes = std::vector<Change>;

/// One benchmark point that both reports have.
struct SpeedRatio {
  std::string item;
  Speed a;
  Speed b;

  /// Above 1 if B is faster.
  [[nodiscard]] double ratio() const { return b.median / a.median; }
  [[nodiscard]] bool is_change() const { return a.fastest < b.slowest || b.fastest < a.slowest; }
};

/// Points into the two reports. One side is null if a result has no counterpart.
struct ResultPair {
  const ResultSummary* a = nullptr;
  const ResultSummary* b = nullptr;
};

struct PairComparison {
  ResultPair results;
  Changes changes;
  std::vector<SpeedRatio> speeds;
};

struct Comparison {
  std::filesystem::path a;
  std::filesystem::path b;
  /// Of the reports as wholes.
  Changes changes;
  std::vector<PairComparison> pairs;

  [[nodiscard]] std::ptrdiff_t changed_results() const {
    std::ptrdiff_t count = std::ranges::count_if(changes, &Change::is_of_results);
    for (const PairComparison& pair : pairs) {
      count += std::ranges::count_if(pair.changes, &Change::is_of_results);
    }
    return count;
  }
};

}  // namespace atomverify::diff
