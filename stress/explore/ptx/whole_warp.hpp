// A `whole_warp` step is made by all 32 lanes, on one address. A scenario has only a few threads,
// so the other lanes are their companions.
//
// Where the operation has an operand that changes nothing, such as 0 for `add`, the companions pass
// that, and the oracle need not know of them. Where it has none, as for `inc`, they repeat the
// step, and all calls on that cell are checked as a storm.
#pragma once

#include "explore/ptx/placement.hpp"
#include "findings/witness.hpp"

namespace atomverify::ptx {

bool takes_whole_warp(const Entries& entries, const Step& step);

/// Fills the warp of each lane that has a `whole_warp` call.
void add_companions(const Scenario& scenario, std::vector<Lane>& lanes);

/// No operand leaves a NaN or a subnormal alone on every platform, so such a scenario is not run.
bool is_upset_by_companions(const Entries& entries, const Scenario& scenario);
inline constexpr const char* upsetting_values = "a whole_warp call on a NaN or a subnormal";

/// Whether the calls of companions that repeat their step can be judged.
bool can_judge_companions(const Entries& entries, const Scenario& scenario);

struct CompanionReply {
  std::size_t step = 0;
  Reply reply;
};

/// Checks the cells on which companions gave these replies. If all is well, changes the outcome on
/// those cells to one without companions, and so leaves the rest of the block to the oracle.
std::optional<StormProof> judge_companions(const Scenario& scenario,
                                           std::span<const CompanionReply> companions,
                                           Outcome& outcome);

}  // namespace atomverify::ptx
