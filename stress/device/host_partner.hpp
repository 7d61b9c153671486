// The host's side of a race on system scope.
#pragma once

#include "device/launch_plan.hpp"

namespace atomverify {

/// Plays `plan.host_lane` on the device's blocks. The subject is device code, so the host makes
/// its calls with the CPU's own atomics. Returns the replies.
std::vector<CallReply> play_on_host(const LaunchPlan& plan, Bits* blocks);

}  // namespace atomverify
