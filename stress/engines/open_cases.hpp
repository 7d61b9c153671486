// The cases of a plan that no violation has decided yet, and the time that they leave to search.
#pragma once

#include <vector>

#include "engines/plan.hpp"

namespace atomverify {

class OpenCases {
 public:
  OpenCases(const Entries& entries, const Plan& plan);

  void record(const Witness& witness);

  /// Whether one of them binds the pair.
  [[nodiscard]] bool need(const Pair& pair) const;

  /// Whether the search is only for further findings, and is to be brief.
  [[nodiscard]] bool in_a_hurry() const { return cases_.empty() && plan_.budget_once_decided; }

  [[nodiscard]] Seconds budget() const {
    return cases_.empty() ? plan_.budget_once_decided.value_or(plan_.budget) : plan_.budget;
  }

 private:
  const Entries& entries_;
  const Plan& plan_;
  std::vector<Case> cases_;
};

}  // namespace atomverify
