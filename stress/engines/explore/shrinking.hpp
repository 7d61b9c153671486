#pragma once

#include "explore/explorer.hpp"
#include "generators/shrinking.hpp"

namespace atomverify {

/// The same failure in a scenario from which nothing can be dropped, or as near as time allows.
inline Witness shrink_candidate(Explorer& explorer, Witness candidate, Deadline deadline,
                                const std::function<Exploration(const Scenario&)>& explore) {
  shrink(Scenario(candidate.scenario), [&](const Scenario& smaller) {
    const std::optional<Witness> again = explore(smaller).candidate;
    // A smaller scenario is not worth a proof that rests on a memory model.
    const bool will_do = again && (has_stale_read(candidate) || !has_stale_read(*again));
    candidate = will_do ? *again : candidate;
    return will_do;
  });
  candidate.shrunk = !deadline.passed();
  return explorer.with_fewest_switches(candidate, deadline);
}

/// Explores each smaller scenario whole, in the candidate's place.
inline Witness shrink_candidate(Explorer& explorer, const Witness& candidate, Deadline deadline) {
  const int place = candidate.interleaving.value().schedule.setup.place;
  return shrink_candidate(explorer, candidate, deadline, [&](const Scenario& smaller) {
    return explorer.explore(smaller, place, deadline);
  });
}

}  // namespace atomverify
