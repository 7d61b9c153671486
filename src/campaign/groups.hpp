// On a large machine the stress engine runs as independent groups of threads. Each has a process
// of its own, so that it shares no lock of the subject, and a crash still names its scenario.
#pragma once

#include "campaign/supervisor.hpp"

namespace atomverify {

/// Deals the plan's threads out to groups: enough to the first for the largest scenario, and two
/// to each other. With too few threads or cores for a second group, gives the plan as it is.
std::vector<Plan> plans_for_groups(const Plan& plan, std::vector<int> cores);

/// As `supervise`. The events are those of one worker that did all the groups' work.
JobEnd supervise_in_groups(const Plan& plan, const std::vector<int>& cores, const Emit& emit);

}  // namespace atomverify
