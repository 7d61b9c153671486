// Fibers are not threads, so a lead counts only once its schedule fails on the backend's own.
#pragma once

#include "engines/plan.hpp"
#include "host/host_executor.hpp"

namespace atomverify {

/// Follows the schedule of the plan's witness, and emits the witness, with its moves, if it shows.
/// A thread is deadlocked in a spin only after the plan's budget of CPU time. Ahead of a crash, it
/// emits the moves so far as a lead.
void run_confirm(HostExecutor& executor, WorkerState& worker_state, const Plan& plan,
                 const Emit& emit);

}  // namespace atomverify
