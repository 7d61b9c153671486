// What a claimed order consists of, and how much of it an engine has seen to hold.
#pragma once

#include <set>
#include <span>

#include "model/contract.hpp"
#include "model/names.hpp"

namespace atomverify {

using Guarantees = std::set<Guarantee>;

/// What the entry gives if it keeps `order`.
Guarantees guarantees_of(const Entry& entry, MemoryOrder order);

/// Those of its own claim that need evidence. For the others there may be nothing to observe.
Guarantees required_of(const Entry& entry);

/// The strongest order whose required guarantees are all among these.
MemoryOrder order_from(const Entry& entry, const Guarantees& kept);

/// The strongest of their claims.
MemoryOrder order_claimed_by(const Entries& entries, std::span<const EntryIndex> entry_set);

inline bool has_claims(const Entries& entries, std::span<const EntryIndex> selected) {
  return order_claimed_by(entries, selected) != MemoryOrder::relaxed;
}

/// Leaves out the fences, and the further orders of `every_order` lines.
EntrySet forming_pairs(const Entries& entries, EntrySet selected);

/// The pairs in which the further orders of `every_order` lines are tried for atomicity: each with
/// the first order of its line, and a load or store also with an update. The cases do not count
/// them.
std::vector<Pair> pairs_of_further_orders(const Entries& entries,
                                          std::span<const EntryIndex> selected,
                                          std::span<const Case> cases);

/// What one engine, or the probe, learnt of one entry.
struct ClaimEvidence {
  EntryIndex entry = 0;
  /// Set by the supervisor.
  Engine engine{};
  /// Their tests passed, and could have failed.
  Guarantees held;
  /// No test can be made of what the adapter lists.
  Guarantees unpaired;
  /// Why others are not among those that held.
  std::string obstacle;
  std::uint64_t tests = 0;
};
ATOMVERIFY_MEMBERS(ClaimEvidence, entry, engine, held, unpaired, obstacle, tests)

}  // namespace atomverify
