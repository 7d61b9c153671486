#include "executor.hpp"

#include <algorithm>

namespace atomverify {

void count_outcome(Tally& tally, const Outcome& outcome, std::uint64_t count) {
  const auto known = std::ranges::find(tally, outcome, &CountedOutcome::outcome);
  if (known == tally.end()) {
    tally.push_back({outcome, count});
  } else {
    known->count += count;
  }
}

void merge_into(Tally& tally, const Tally& more) {
  for (const CountedOutcome& each : more) {
    count_outcome(tally, each.outcome, each.count);
  }
}

}  // namespace atomverify
