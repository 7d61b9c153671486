#include "findings/defect.hpp"

namespace atomverify {

Symptom symptom_of(const Scenario& scenario, const Outcome& outcome) {
  if (((scenario.initial ^ outcome.final) & ~touched_bytes(scenario)) != 0) {
    return Symptom::neighbour_damaged;
  }
  if (scenario.threads() == 1) {
    return Symptom::wrong_result;
  }
  return has_contention(scenario) ? Symptom::not_atomic : Symptom::neighbour_damaged;
}

}  // namespace atomverify
