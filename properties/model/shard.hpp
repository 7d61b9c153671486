// One process's part of a campaign.
#pragma once

#include "model/contract.hpp"
#include "model/hashing.hpp"

namespace atomverify {

struct Shard {
  /// From 0 to `count`, which is the same part as 0, so that shards may be numbered from 0 or 1.
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  [[nodiscard]] std::uint32_t part() const { return index % count; }

  /// Each pair belongs to one shard, and all pairs of the same entries to the same one.
  [[nodiscard]] bool owns(const Pair& pair) const { return lot_of(pair) % count == part(); }

  /// The same for a part of `whole`, whose pairs it divides evenly again.
  [[nodiscard]] bool owns_within(Shard whole, const Pair& pair) const {
    return lot_of(pair) / whole.count % count == part();
  }

  static std::uint64_t lot_of(const Pair& pair) {
    const EntrySet entry_set = entries_in(pair);
    return (entry_set.front() * max_entries + entry_set.back()) * golden_ratio >> 32;
  }
};
ATOMVERIFY_MEMBERS(Shard, index, count)

}  // namespace atomverify
