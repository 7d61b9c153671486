#include "engines/stress/race_tests.hpp"

#include <algorithm>
#include <random>

#include "generators/call_sites.hpp"

namespace atomverify {

RaceTestSource::RaceTestSource(const Executor& executor, const Plan& plan, PairTable& pair_table,
                               Rng& rng)
    : entries_(executor.entries()),
      plan_(plan),
      platform_(executor.platform()),
      pair_table_(pair_table),
      rng_(rng) {}

std::optional<RaceTest> RaceTestSource::visit(PairRecord& record) {
  constexpr std::size_t trials_for_evidence = 2;
  // Calls on neighbouring cells have one right outcome, so their timing has less to vary.
  const std::size_t usual_trials = record.pair.relation == Relation::adjacent ? 3 : 8;
  const std::uint32_t visit = record.visits++;
  const bool opening = visit < opening_visits;
  const int size = opening ? 0 : rc::kNominalSize;
  const bool for_evidence = record.lacks_evidence() && platform_.parallel;
  if (!for_evidence && !rng_.one_in(3)) {
    return draw_test(burst_scenarios(entries_, record.pair), size, usual_trials, nullptr);
  }
  const std::size_t weaker_side = record.catches[0] > record.catches[1] ? 1 : 0;
  const std::size_t side = for_evidence && !opening ? weaker_side : visit % 2;
  return draw_test(pair_scenarios(entries_, record.pair, static_cast<Suspect>(side)), size,
                   for_evidence ? trials_for_evidence : usual_trials,
                   platform_.parallel ? &record.catches.at(side) : nullptr);
}

std::vector<Scenario> RaceTestSource::directed(const Executor& executor) {
  constexpr std::size_t enough = 2048;
  std::vector<Scenario> scenarios;
  if (plan_.group.index == 0) {
    scenarios = plan_.suggested;
  }
  for (Scenario& scenario : scenarios) {
    attach(entries_, scenario);
  }
  std::vector<Pair> pairs;
  for (const PairRecord& record : pair_table_.records()) {
    if (record.in_group && record.pair.relation == Relation::overlapping) {
      pairs.push_back(record.pair);
    }
  }
  // Every literal meets its own entry. If there are too many other partners, the seed picks.
  std::ranges::shuffle(pairs, std::minstd_rand(static_cast<std::uint32_t>(plan_.seed)));
  std::ranges::stable_sort(pairs, {}, [](const Pair& pair) { return pair.first != pair.second; });
  for (const Pair& pair : pairs) {
    const bool is_self = pair.first == pair.second;
    for (const Suspect suspect : {Suspect::first, Suspect::second}) {
      const bool is_first = suspect == Suspect::first;
      if ((is_self ? is_first : scenarios.size() < enough) &&
          executor.has_call_site(is_first ? pair.first : pair.second, CallSite::literal)) {
        std::ranges::move(literal_races(entries_, pair, suspect, rng_),
                          std::back_inserter(scenarios));
      }
    }
  }
  return scenarios;
}

std::vector<RaceTest> RaceTestSource::mixes(std::size_t count) {
  constexpr std::size_t trials = 6;
  const int threads = rng_.between(2, std::clamp(platform_.threads, 2, max_threads));
  std::vector<RaceTest> tests;
  for (std::size_t i = 0; i < count; ++i) {
    EntrySet entry_set = draw_entry_set();
    if (pair_table_.settles(entry_set)) {
      continue;
    }
    if (auto test = draw_test(mixed_scenarios(entries_, std::move(entry_set), threads),
                              rc::kNominalSize, trials, nullptr)) {
      tests.push_back(std::move(*test));
    }
  }
  return tests;
}

std::optional<RaceTest> RaceTestSource::rerun(RaceTest test, std::span<const Tally> trials,
                                              Tally seen) {
  constexpr int most_reruns = 3;
  std::vector<const Outcome*> lone;
  for (const CountedOutcome& each : seen) {
    if (each.count == 1) {
      lone.push_back(&each.outcome);
    }
  }
  if (lone.empty() || test.catches != nullptr || test.reruns++ == most_reruns) {
    return std::nullopt;
  }
  bool any_new = false;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const bool gave_one = std::ranges::any_of(lone, [&](const Outcome* outcome) {
      return std::ranges::find(trials[i], *outcome, &CountedOutcome::outcome) != trials[i].end();
    });
    any_new = any_new || gave_one;
    test.timings[i] = gave_one ? test.timings[i] : rng_.word();
  }
  test.earlier = std::move(seen);
  return any_new ? std::optional(std::move(test)) : std::nullopt;
}

std::optional<RaceTest> RaceTestSource::draw_test(const rc::Gen<Scenario>& generator, int size,
                                                  std::size_t trials, std::uint64_t* catches) {
  std::optional<Scenario> scenario = draw(generator, rng_, size);
  if (!scenario) {
    return std::nullopt;
  }
  RaceTest test{std::move(*scenario), std::vector<std::uint64_t>(trials), catches};
  std::ranges::generate(test.timings, [&] { return rng_.word(); });
  if (platform_.is_device() && catches == nullptr && rng_.one_in(3)) {
    for (Step& step : test.scenario.steps) {
      step = rng_.one_in(4) ? step : with_result_unused(step);
    }
  }
  return test;
}

/// Entries that may all meet under the case of a random pair.
EntrySet RaceTestSource::draw_entry_set() {
  constexpr int attempts = 32;
  constexpr std::size_t largest = 4;
  const Pair pair = rng_.pick(pair_table_.records()).pair;
  EntrySet entry_set = entries_in(pair);
  for (int attempt = 0; attempt < attempts && entry_set.size() < largest; ++attempt) {
    const EntryIndex entry = rng_.pick(plan_.entries);
    EntrySet grown = entry_set;
    grown.insert(std::ranges::upper_bound(grown, entry), entry);
    const auto may_join = [&](EntryIndex member) {
      return member != entry && binds(pair.weakest, entries_[member], entries_[entry]);
    };
    if (std::ranges::all_of(entry_set, may_join) && !pair_table_.settles(grown)) {
      entry_set = grown;
    }
  }
  return entry_set;
}

}  // namespace atomverify
