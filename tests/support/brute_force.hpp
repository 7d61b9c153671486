// A second oracle that shares no logic with the product's: it tries every permutation on real
// bytes.
#pragma once

#include <vector>

#include "model/scenario.hpp"

namespace atomverify::testing {

/// Every outcome of the scenario when each step is one indivisible act. Floats must stay ordinary
/// numbers, since no float freedom is modelled.
std::vector<Outcome> brute_force_outcomes(const Scenario& scenario);

}  // namespace atomverify::testing
