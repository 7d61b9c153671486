// Judges the outcome of a litmus test by the axioms, taking each step at the order that it claims.
#pragma once

#include "model/scenario.hpp"
#include "orders/axioms.hpp"

namespace atomverify {

/// The axiom that forbids the outcome. Nothing if it is allowed, and also if it would be wrong even
/// of relaxed steps: that is a fault of atomicity, which the cases' own scenarios are there to
/// find.
std::optional<axioms::Axiom> forbidding_axiom(const Scenario& litmus, const Outcome& outcome);

/// For any scenario: by the axioms if it is a litmus test, and otherwise by the oracle.
bool is_permitted(const Scenario& scenario, const Outcome& outcome);

}  // namespace atomverify
