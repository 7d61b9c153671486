// The judge of outcomes.
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// Whether some serial order of the steps gives every reply and the final bytes. The search is
/// exact. Returned values prune it at once; with void steps it can visit every order. Only
/// the search for torn reads among mixed sizes is bounded, and accepts what it cannot decide.
bool has_serial_order(const Scenario& scenario, const Outcome& outcome);

}  // namespace atomverify
