// The real ThreadSanitizer, watching the stress engine's scenarios on the backend's threads.
#pragma once

#include "engines/plan.hpp"
#include "host/host_executor.hpp"

namespace atomverify {

/// Runs every pair, or the plan's witness if it has one. Emits each data race once, and evidence;
/// it judges no outcome. The executor has the instrumented module.
void run_tsan(HostExecutor& executor, WorkerState& worker_state, const Plan& plan,
              const Emit& emit);

}  // namespace atomverify
