#include "explore/judge.hpp"

#include <boost/container_hash/hash.hpp>

#include "generators/settings.hpp"
#include "oracle/series.hpp"
#include "orders/judge.hpp"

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
  if (scenario_.setting.series) {
    return of_series(end, outcome, schedule);
  }
  const bool completed = end == RunEnd::completed;
  if (completed ? right_.contains(outcome) : end != RunEnd::deadlocked) {
    return std::nullopt;
  }
  if (completed && is_permitted(scenario_, outcome)) {
    right_.insert(outcome);
    return std::nullopt;
  }
  return Witness{.kind = completed ? kind_of(scenario_, outcome) : kind_of_wait(scenario_),
                 .scenario = scenario_,
                 .outcome = completed ? std::optional(outcome) : std::nullopt,
                 .interleaving = Interleaving{schedule}};
}

std::optional<Witness> Judge::of_series(RunEnd end, const Outcome& outcome,
                                        Schedule schedule) const {
  const bool completed = end == RunEnd::completed;
  const auto calls = static_cast<std::uint32_t>(outcome.replies.size() - 1);
  // Only the start of a series is known to be portable when it is drawn.
  if (completed ? fits_in_series(scenario_, outcome) || !is_portable_series(scenario_, calls)
                : end != RunEnd::deadlocked) {
    return std::nullopt;
  }
  // `Starver` needs only the start of a schedule, and a reader only its switches.
  std::vector<Choice>& choices = schedule.choices;
  if (choices.size() > max_choices) {
    choices.erase(std::unique(choices.begin() + max_choices, choices.end()), choices.end());
  }
  Witness witness{.kind = completed ? kind_of(scenario_, outcome) : FindingKind::deadlock,
                  .scenario = scenario_,
                  .interleaving = Interleaving{std::move(schedule)}};
  witness.scenario.setting.series.value().calls = calls;
  if (completed) {
    witness.outcome = {{outcome.replies[0], outcome.replies[1]}, outcome.final};
    witness.series_proof = prove_by_series(scenario_, outcome);
  }
  return witness;
}

}  // namespace atomverify
