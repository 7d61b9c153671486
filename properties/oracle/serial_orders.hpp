// The textbook serial orders of a scenario, for telling a reader what should have happened.
#pragma once

#include <cstddef>
#include <vector>

#include "model/scenario.hpp"

namespace atomverify {

struct SerialRun {
  /// Indices of steps, in the order in which they happen.
  std::vector<std::size_t> order;
  Outcome outcome;
};
ATOMVERIFY_MEMBERS(SerialRun, order, outcome)

/// Runs the steps in `order`, each with its textbook effect.
Outcome run_in_order(const Scenario& scenario, const std::vector<std::size_t>& order);

/// The first `limit` orders that keep each thread's program order.
std::vector<SerialRun> serial_runs(const Scenario& scenario, std::size_t limit);

}  // namespace atomverify
