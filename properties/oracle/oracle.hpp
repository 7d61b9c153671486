// The judge of outcomes.
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// Whether some serial order of the steps gives every reply and the final bytes. The search is
/// exact. Returned values prune it at once; with void steps it can visit every order.
bool has_serial_order(const Scenario& scenario, const Outcome& outcome);

}  // namespace atomverify
