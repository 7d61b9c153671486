#include "findings/witness.hpp"

namespace atomverify {

FindingKind kind_of(const Scenario& scenario, const Outcome& outcome) {
  if (((scenario.initial ^ outcome.final) & ~touched_bytes(scenario)) != 0) {
    return FindingKind::neighbour_damaged;
  }
  if (scenario.threads() == 1) {
    return FindingKind::wrong_result;
  }
  return has_contention(scenario) ? FindingKind::not_atomic : FindingKind::neighbour_damaged;
}

}  // namespace atomverify
