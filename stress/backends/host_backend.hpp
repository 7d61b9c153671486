// What the backends that run on host threads share.
#pragma once

#include "host/host_executor.hpp"

namespace atomverify {

std::unique_ptr<Executor> open_on_host(const Target& target, WorkerState& worker_state,
                                       MakeTeam make_team);

/// A backend on a pool of threads.
BackendDescriptor host_backend(Promise promise);

/// One that runs a device backend's code on them.
BackendDescriptor emulation_of(const BackendDescriptor& device);

}  // namespace atomverify
