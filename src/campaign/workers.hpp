// Runs jobs in worker processes, under a watchdog.
#pragma once

#include "campaign/watchdog.hpp"

#include <stop_token>

namespace atomverify {

/// How long after the deadline a worker may still be finishing.
inline constexpr Seconds grace{5};

using EmitFrom = std::function<void(std::size_t plan, const Event&)>;

/// Runs a worker for each plan at once, and passes their events on. The first that does not finish
/// ends the others, as does `stop`, and none outlives the call. Throws Error if a job fails for a
/// cause that is not an operation of the subject, Unavailable if there is no device, and
/// Interrupted after Ctrl-C.
JobEnd supervise(std::span<const Plan> plans, const EmitFrom& emit, const Deadline& deadline,
                 Allowance allowance = {}, const std::stop_token& stop = {});

}  // namespace atomverify
