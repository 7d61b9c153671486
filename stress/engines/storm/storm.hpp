// Up to a million calls on one address: the load that a GPU really puts on a retry loop or a lock.
#pragma once

#include "findings/evidence.hpp"

namespace atomverify {

struct StormEvidence {
  /// A storm counts as one scenario and one round.
  Inline<RaceTotals> totals;
  /// The pairs of entries that a storm can check, and how many of them had one to themselves in
  /// which both kept changing the cell at the same time.
  PairCount pairs;
  PairCount pairs_stormed;
  Bound most_calls;
  Bound most_threads;

  [[nodiscard]] bool suffices() const {
    return pairs > 0 && pairs_stormed == pairs && totals.control_catches >= required_catches;
  }
};
ATOMVERIFY_MEMBERS(StormEvidence, totals, pairs, pairs_stormed, most_calls, most_threads)

}  // namespace atomverify
