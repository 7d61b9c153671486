// Exploration of a host module that was built with instrumentation.
#pragma once

#include "host/host_executor.hpp"

namespace atomverify {

/// A `HostExecutor` that offers an explorer, which searches on fibers and confirms on real threads.
std::unique_ptr<Executor> open_explorable_host(const Target& target, WorkerState& worker_state,
                                               MakeTeam make_team);

}  // namespace atomverify
