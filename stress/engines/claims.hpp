// The jobs that test claimed orders, in the shapes of orders/shapes.hpp. Each emits evidence for
// the plan's selected entries. A test that fails is a witness against the entries that also fail in
// isolation.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Runs every schedule of each test, and emits candidates.
void explore_claims(Executor& executor, const Plan& plan, const Emit& emit);

/// Races the tests for the plan's budget, and emits witnesses.
void race_claims(Executor& executor, const Plan& plan, const Emit& emit);

/// Explores each entry in isolation, whatever it claims. Its evidence has what the entry keeps.
void probe_orders(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
