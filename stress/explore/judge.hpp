// How a run of any machine ends, and what is wrong with it.
#pragma once

#include <unordered_set>

#include "findings/witness.hpp"

namespace atomverify {

enum class RunEnd : std::uint8_t {
  completed,
  deadlocked,
  too_long,
  out_of_time,
  spoilt,         ///< Code that the machine cannot see met a stale value, so it shows nothing.
  setup_changed,  ///< The machine has changed its `RunSetup` or its rules, so earlier runs do not
                  ///< count.
};

struct OutcomeHash {
  std::size_t operator()(const Outcome& outcome) const;
};

using OutcomeSet = std::unordered_set<Outcome, OutcomeHash>;

/// Gives each distinct outcome of a scenario to the oracle once.
class Judge {
 public:
  explicit Judge(const Scenario& scenario) : scenario_(scenario) {}

  /// What is wrong with a run, if anything. The outcome matters only if it completed.
  std::optional<Witness> operator()(RunEnd end, const Outcome& outcome, const Schedule& schedule);

 private:
  std::optional<Witness> of_series(RunEnd end, const Outcome& outcome, Schedule schedule) const;

  const Scenario& scenario_;
  OutcomeSet right_;
};

}  // namespace atomverify
