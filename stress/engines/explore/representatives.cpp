#include "engines/explore/representatives.hpp"

#include <boost/container_hash/hash.hpp>
#include <random>
#include <unordered_set>

namespace atomverify {
namespace {

enum class PairKind : std::uint8_t { itself, with_a_load, operations, types, neighbour, bystander };

PairKind kind_of_pair(const Entries& entries, const Pair& pair) {
  if (pair.relation == Relation::adjacent) {
    return pair.second == bystander ? PairKind::bystander : PairKind::neighbour;
  }
  if (pair.first == pair.second) {
    return PairKind::itself;
  }
  if (implies(pair.weakest, Case::types_mixed)) {
    return PairKind::types;
  }
  return entries[pair.first].operation == Operation::load ||
                 entries[pair.second].operation == Operation::load
             ? PairKind::with_a_load
             : PairKind::operations;
}

}  // namespace

std::vector<Representative> by_novelty(const Entries& entries, std::vector<Pair> pairs,
                                       const std::function<std::size_t(EntryIndex)>& memory_of,
                                       Rng& rng) {
  std::ranges::shuffle(pairs, std::mt19937_64(rng.word()));
  // A fault is then met in its simplest form.
  std::ranges::stable_sort(pairs, {},
                           [&](const Pair& pair) { return kind_of_pair(entries, pair); });
  const auto trait = [&](const Pair& pair, EntryIndex index, Novelty novelty) {
    const Entry& entry = entries[index];
    const std::array<std::size_t, 3> traits{
        memory_of(index),
        static_cast<std::size_t>(entry.line) << 8 | static_cast<std::size_t>(entry.operation),
        index};
    return boost::hash_value(std::tuple(kind_of_pair(entries, pair), novelty,
                                        traits.at(static_cast<std::size_t>(novelty))));
  };
  constexpr std::array novelties{Novelty::memory, Novelty::operation, Novelty::entry};
  std::unordered_set<std::size_t> seen;
  std::vector<Representative> ordered;
  for (const Novelty novelty : novelties) {
    std::vector<Pair> rest;
    for (const Pair& pair : pairs) {
      const std::array both{pair.first, pair.second == bystander ? pair.first : pair.second};
      if (seen.contains(trait(pair, both[0], novelty)) &&
          seen.contains(trait(pair, both[1], novelty))) {
        rest.push_back(pair);
        continue;
      }
      ordered.push_back({pair, novelty});
      for (const Novelty each : novelties) {
        seen.insert({trait(pair, both[0], each), trait(pair, both[1], each)});
      }
    }
    pairs = std::move(rest);
  }
  std::ranges::shuffle(pairs, std::mt19937_64(rng.word()));
  for (const Pair& pair : pairs) {
    ordered.push_back({pair, Novelty::none});
  }
  return ordered;
}

}  // namespace atomverify
