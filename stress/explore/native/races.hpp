// Finds the choices of a run at which it matters which thread goes first, as in dynamic
// partial-order reduction. At the others the search need not try another thread.
#pragma once

#include "explore/native/idle_laps.hpp"

namespace atomverify {

/// For each event: whether it conflicts with a later one of another thread, which nothing else
/// orders after it, and which would not just have waited in its place. So is a wait itself.
std::vector<bool> find_contested(const Trace& trace, const Scenario& scenario,
                                 const IdleLaps& laps);

}  // namespace atomverify
