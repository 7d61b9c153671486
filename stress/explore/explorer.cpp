#include "explore/explorer.hpp"

#include <boost/container_hash/hash.hpp>

#include "oracle/oracle.hpp"

namespace atomverify {

std::size_t OutcomeHash::operator()(const Outcome& outcome) const {
  std::size_t hash =
      boost::hash_value(static_cast<std::uint64_t>(outcome.final ^ outcome.final >> 64));
  for (const Reply& reply : outcome.replies) {
    boost::hash_combine(hash, static_cast<std::uint64_t>(reply.value) + (reply.swapped ? 1 : 0));
  }
  return hash;
}

std::optional<Witness> Judge::operator()(RunEnd end, const Outcome& outcome,
                                         const Schedule& schedule) {
  const bool completed = end == RunEnd::completed;
  if (completed ? right_.contains(outcome) : end != RunEnd::deadlocked) {
    return std::nullopt;
  }
  if (completed && has_serial_order(scenario_, outcome)) {
    right_.insert(outcome);
    return std::nullopt;
  }
  const FindingKind stuck = scenario_.threads() == 1 ? FindingKind::hang : FindingKind::deadlock;
  return Witness{.kind = completed ? kind_of(scenario_, outcome) : stuck,
                 .scenario = scenario_,
                 .outcome = completed ? std::optional(outcome) : std::nullopt,
                 .interleaving = Interleaving{schedule}};
}

}  // namespace atomverify
