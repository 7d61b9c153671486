#include "engines/bouts.hpp"

#include <algorithm>

namespace atomverify {

BoutSource::BoutSource(const Executor& executor, const Plan& plan, PairLedger& ledger, Dice& dice)
    : entries_(executor.entries()),
      plan_(plan),
      platform_(executor.platform()),
      ledger_(ledger),
      dice_(dice) {}

std::optional<Bout> BoutSource::visit(PairAccount& account) {
  constexpr std::size_t trials_for_evidence = 2;
  // Calls on neighbouring cells have one right outcome, so their timing has less to vary.
  const std::size_t usual_trials = account.pair.relation == Relation::adjacent ? 3 : 8;
  const std::uint32_t visit = account.visits++;
  const bool opening = visit < opening_visits;
  const int size = opening ? 0 : rc::kNominalSize;
  const bool for_evidence = account.lacks_evidence() && platform_.parallel;
  if (!for_evidence && !dice_.one_in(3)) {
    return draw_bout(volley_scenarios(entries_, account.pair), size, usual_trials, nullptr);
  }
  const std::size_t weaker_side = account.catches[0] > account.catches[1] ? 1 : 0;
  const std::size_t side = for_evidence && !opening ? weaker_side : visit % 2;
  return draw_bout(duel_scenarios(entries_, account.pair, static_cast<Suspect>(side)), size,
                   for_evidence ? trials_for_evidence : usual_trials,
                   platform_.parallel ? &account.catches.at(side) : nullptr);
}

std::vector<Bout> BoutSource::mixes(std::size_t count) {
  constexpr std::size_t trials = 6;
  const int threads = dice_.between(2, std::clamp(platform_.threads, 2, max_threads));
  std::vector<Bout> bouts;
  for (std::size_t i = 0; i < count; ++i) {
    Cast cast = draw_cast();
    if (ledger_.settles(cast)) {
      continue;
    }
    if (auto bout = draw_bout(mixed_scenarios(entries_, std::move(cast), threads), rc::kNominalSize,
                              trials, nullptr)) {
      bouts.push_back(std::move(*bout));
    }
  }
  return bouts;
}

std::optional<Bout> BoutSource::encore(Bout bout, std::span<const Tally> trials, Tally seen) {
  constexpr int most_encores = 3;
  std::vector<const Outcome*> lone;
  for (const CountedOutcome& each : seen) {
    if (each.count == 1) {
      lone.push_back(&each.outcome);
    }
  }
  if (lone.empty() || bout.catches != nullptr || bout.encores++ == most_encores) {
    return std::nullopt;
  }
  bool any_new = false;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const bool gave_one = std::ranges::any_of(lone, [&](const Outcome* outcome) {
      return std::ranges::find(trials[i], *outcome, &CountedOutcome::outcome) != trials[i].end();
    });
    any_new = any_new || gave_one;
    bout.timings[i] = gave_one ? bout.timings[i] : dice_.word();
  }
  bout.earlier = std::move(seen);
  return any_new ? std::optional(std::move(bout)) : std::nullopt;
}

std::optional<Bout> BoutSource::draw_bout(const rc::Gen<Scenario>& generator, int size,
                                          std::size_t trials, std::uint64_t* catches) {
  std::optional<Scenario> scenario = draw(generator, dice_, size);
  if (!scenario) {
    return std::nullopt;
  }
  Bout bout{std::move(*scenario), std::vector<std::uint64_t>(trials), catches};
  std::ranges::generate(bout.timings, [&] { return dice_.word(); });
  if (platform_.is_device() && catches == nullptr && dice_.one_in(3)) {
    for (Step& step : bout.scenario.steps) {
      step = dice_.one_in(4) ? step : with_result_unused(step);
    }
  }
  return bout;
}

/// Entries that may all meet under the case of a random pair.
Cast BoutSource::draw_cast() {
  constexpr int attempts = 32;
  constexpr std::size_t largest = 4;
  const Pair pair = dice_.pick(ledger_.accounts()).pair;
  Cast cast = cast_of(pair);
  for (int attempt = 0; attempt < attempts && cast.size() < largest; ++attempt) {
    const EntryIndex entry = dice_.pick(plan_.entries);
    Cast grown = cast;
    grown.insert(std::ranges::upper_bound(grown, entry), entry);
    const auto may_join = [&](EntryIndex member) {
      return member != entry && binds(pair.weakest, entries_[member], entries_[entry]);
    };
    if (std::ranges::all_of(cast, may_join) && !ledger_.settles(grown)) {
      cast = grown;
    }
  }
  return cast;
}

}  // namespace atomverify
