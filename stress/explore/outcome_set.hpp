#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_set>

#include "model/scenario.hpp"

namespace atomverify {

struct OutcomeHash {
  std::size_t operator()(const Outcome& outcome) const {
    std::size_t hash =
        boost::hash_value(static_cast<std::uint64_t>(outcome.final ^ outcome.final >> 64));
    for (const Reply& reply : outcome.replies) {
      boost::hash_combine(hash, static_cast<std::uint64_t>(reply.value) + (reply.swapped ? 1 : 0));
    }
    return hash;
  }
};

using OutcomeSet = std::unordered_set<Outcome, OutcomeHash>;

}  // namespace atomverify
