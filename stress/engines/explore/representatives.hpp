// Puts pairs in an order in which the first few stand for the rest, for a stage that has no time
// for all of them.
#pragma once

#include <functional>

#include "generators/rng.hpp"
#include "model/contract.hpp"

namespace atomverify {

/// What a pair has that none of its kind before it has. The kinds are: an entry with itself, with
/// its neighbour, with the bystander, with a load, with another operation, and with another type.
enum class Novelty : std::uint8_t { memory, operation, entry, none };

struct Representative {
  Pair pair;
  Novelty novelty{};
};

/// By novelty, and within that at random. `memory_of` is the same for entries that share their
/// locks. Operations from different lines of the adapter count as different.
std::vector<Representative> by_novelty(const Entries& entries, std::vector<Pair> pairs,
                                       const std::function<std::size_t(EntryIndex)>& memory_of,
                                       Rng& rng);

}  // namespace atomverify
