// Every interleaving of small scenarios, on fibers. The executor has the instrumented module.
#pragma once

#include "engines/plan.hpp"
#include "host/host_executor.hpp"

namespace atomverify {

/// Covers every pair, through the plan's patience if need be, then the deeper stages within its
/// budget. Emits leads, gaps and evidence.
void run_explore(HostExecutor& executor, WorkerState& worker_state, const Plan& plan,
                 const Emit& emit);

/// Explores the scenario of the plan's witness. Emits a lead, or else replay evidence.
void run_explain(HostExecutor& executor, WorkerState& worker_state, const Plan& plan,
                 const Emit& emit);

}  // namespace atomverify
