// A worker is the process in which subject code runs, so that its crash or hang leaves `verify`
// standing. Usage: worker STATE-DESCRIPTOR < plan > events
#pragma once

#include "engines/plan.hpp"
#include "worker_state.hpp"

namespace atomverify {

using Service = void (*)(Executor&, WorkerState&, const Plan&, const Emit&);

/// Reads the plan, loads its subject, does the work, and ends the process.
[[noreturn]] void serve(int argc, char** argv, Service work);

}  // namespace atomverify
