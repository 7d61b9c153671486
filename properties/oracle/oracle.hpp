// The judge of outcomes, and the textbook orders that tell a reader what should have happened.
#pragma once

#include <cstddef>
#include <vector>

#include "model/scenario.hpp"

namespace atomverify {

/// Whether some serial order of the steps gives every reply and the final bytes. The search is
/// exact. Returned values prune it at once; with void steps it can visit every order. Only
/// the search for torn reads among mixed sizes is bounded, and accepts what it cannot decide.
bool has_serial_order(const Scenario& scenario, const Outcome& outcome);

struct SerialRun {
  /// Indices of steps, in the order in which they happen.
  std::vector<std::size_t> order;
  Outcome outcome;
};
ATOMVERIFY_MEMBERS(SerialRun, order, outcome)

/// The first `limit` orders that keep each thread's program order.
std::vector<SerialRun> serial_runs(const Scenario& scenario, std::size_t limit);

}  // namespace atomverify
