// Real threads race small scenarios: first every pair that the cases bind, then random mixes too.
#pragma once

#include "findings/evidence.hpp"

namespace atomverify {

struct StressEvidence {
  Inline<RaceTotals> totals;
  /// The part of the controls' totals that is of the lost-update control.
  std::uint64_t lost_update_rounds = 0;
  std::uint64_t lost_update_catches = 0;
  Bound most_threads;
};
ATOMVERIFY_MEMBERS(StressEvidence, totals, lost_update_rounds, lost_update_catches, most_threads)

struct Plan;

/// On a large machine the search runs as independent groups of threads. Each has a process of its
/// own, so that it shares no lock of the subject, and a crash still names its scenario. The first
/// gets enough of the plan's threads and cores for the largest scenario, and each other one two.
/// With too few for a second group, this gives the plan as it is.
std::vector<Plan> plans_for_groups(const Plan& plan);

}  // namespace atomverify
