#include "engines/explore/operand_search.hpp"

#include <algorithm>
#include <random>

#include "engines/judging.hpp"
#include "generators/call_sites.hpp"
#include "generators/suitability.hpp"

namespace atomverify {

OperandSearch::OperandSearch(Executor& executor, const Plan& plan, PairTable& pair_table,
                             Try try_out, Suggest suggest)
    : executor_(executor),
      explorer_(explorer_of(executor)),
      entries_(executor.entries()),
      plan_(plan),
      pair_table_(pair_table),
      try_out_(std::move(try_out)),
      suggest_(std::move(suggest)),
      steering_(entries_, explorer_, [this](const Scenario& scenario) { return run(scenario); }),
      seeded_rng_(plan.seed) {}

/// Returns whether its entries are worth another scenario.
bool OperandSearch::run(const Scenario& scenario, int place) {
  if (out_of_time_ || pair_table_.settles(entries_in(scenario))) {
    return false;
  }
  const Tried tried = try_out_(scenario, place);
  (scenario.threads() == 1 ? evidence_.calls_alone : evidence_.races) +=
      tried == Tried::held ? 1 : 0;
  out_of_time_ = tried == Tried::out_of_time;
  evidence_.finished = evidence_.finished && !(out_of_time_ && first_round_);
  return tried == Tried::held || tried == Tried::not_judged;
}

std::vector<OperandSearch::Side> OperandSearch::sides() const {
  std::vector<Side> sides;
  for (const PairRecord& record : pair_table_.records()) {
    const Pair& pair = record.pair;
    if (record.set_aside || !record.is_explored(first_round_)) {
      continue;
    }
    sides.push_back({pair, Suspect::first});
    if (pair.second != bystander && pair.second != pair.first) {
      sides.push_back({pair, Suspect::second});
    }
  }
  return sides;
}

bool OperandSearch::is_open(const Side& side) const {
  return !out_of_time_ && !pair_table_.settles(entries_in(side.pair));
}

void OperandSearch::steer_alone() {
  out_of_time_ = false;
  for (const EntryIndex entry : plan_.entries) {
    if (!out_of_time_ && !pair_table_.settles({entry})) {
      steering_.steer_alone(entry);
    }
  }
}

/// The partner falls into the call's window; takes the same path; and brings about the value that
/// leads there while the call is under way.
std::vector<Scenario> OperandSearch::races_of(const Discovery& discovery, const Side& side) {
  std::vector<Scenario> races;
  const auto add = [&](const Lead& lead) {
    const auto race = race_of(entries_, lead, side.pair, side.suspect, fixed_rng_);
    if (race) {
      races.push_back(*race);
    }
    return race.has_value();
  };
  const bool overlaps = side.pair.relation == Relation::overlapping;
  const auto prolong_last = [&](std::size_t calls) {
    if (discovery.needs_constant && overlaps && !races.empty()) {
      races.push_back(with_further_calls(races.back(), calls, fixed_rng_));
    }
  };
  const Lead& found = discovery.leads.front();
  if (!found.interference.empty()) {
    // Where the partner cannot leave the same values, any that it leaves may do.
    if (add(found) || add({found.call})) {
      prolong_last(max_steps_per_thread);
    }
    return races;
  }
  Scenario call = found.call;
  for (const Lead& lead : discovery.leads) {
    if (add(lead) && would_show(races.back(), 0, Writing::only_changes)) {
      races.erase(races.begin(), races.end() - 1);
      call = lead.call;
      break;
    }
  }
  prolong_last(max_steps_per_thread);
  if (overlaps && entries_[side.entry()].type == entries_[side.partner()].type) {
    add({.call = call, .mirrored = true});
    if (takes_any_value(call.steps.front()) && std::ranges::any_of(arrivals_at(call), add)) {
      prolong_last(1);
    }
  }
  return races;
}

/// Two rare paths may each be atomic with the usual one, and not with each other.
void OperandSearch::race_rare_operands(const Side& side, const Discovery& own,
                                       const Discovery& partners) {
  if (!own.needs_constant || !partners.needs_constant || &own == &partners) {
    return;
  }
  const Scenario& theirs = partners.leads.back().call;
  auto race = race_of(entries_, {own.leads.back().call}, side.pair, side.suspect, fixed_rng_);
  if (!race) {
    return;
  }
  race->steps.back().operands = theirs.steps.front().operands;
  const Cell cell = race->steps.back().cell();
  for (const Bits initial :
       {race->initial,
        cell.write(race->initial, theirs.steps.front().cell().read(theirs.initial))}) {
    if (race->initial = initial; is_portable(*race)) {
      run(*race);
    }
  }
}

void OperandSearch::race_discoveries() {
  out_of_time_ = false;
  std::vector<std::vector<Discovery>> discoveries(entries_.size());
  for (const EntryIndex entry : plan_.entries) {
    discoveries[entry] = steering_.take_discoveries(entry);
    evidence_.discoveries += discoveries[entry].size();
  }
  for (const Side& side : sides()) {
    for (const Discovery& discovery : discoveries[side.entry()]) {
      const bool is_met = side.pair.relation == Relation::adjacent ? discovery.met.any()
                                                                   : discovery.met[side.partner()];
      if (is_met || !is_open(side)) {
        continue;
      }
      for (const Scenario& race : races_of(discovery, side)) {
        if (run(race)) {
          suggest_(race);
        }
      }
      if (side.suspect == Suspect::first && side.pair.relation == Relation::overlapping) {
        for (const Discovery& partners : discoveries[side.partner()]) {
          race_rare_operands(side, discovery, partners);
        }
      }
    }
  }
}

void OperandSearch::race_literals() {
  out_of_time_ = false;
  for (const Side& side : sides()) {
    if (is_open(side) && executor_.has_call_site(side.entry(), CallSite::literal)) {
      for (const Scenario& race : literal_races(entries_, side.pair, side.suspect, fixed_rng_)) {
        run(race);
      }
    }
  }
}

/// A measure that follows time on either machine, and does not depend on its load.
std::uint64_t OperandSearch::work_done() const {
  constexpr std::uint64_t schedules_per_race = 8;
  const Explorer::Totals totals = explorer_.totals();
  return totals.schedules + totals.states + schedules_per_race * evidence_.races;
}

void OperandSearch::sweep_bytes() {
  constexpr std::uint64_t allowance = 16'000;
  std::vector<EntryIndex> entries = plan_.entries;
  std::ranges::shuffle(entries, std::minstd_rand(static_cast<std::uint32_t>(seeded_rng_.word())));
  for (const std::uint64_t end = work_done() + allowance; const EntryIndex entry : entries) {
    if (work_done() < end && !out_of_time_ && !pair_table_.settles({entry})) {
      steering_.sweep_bytes(entry);
    }
  }
}

/// A small adapter gets all of them. In a large one, the seed picks among the pairs of each rank.
void OperandSearch::race_relations() {
  if (first_round_) {
    awaiting_relations_ = sides();
    // The plain store is neighbour enough.
    std::erase_if(awaiting_relations_, [](const Side& side) {
      return side.pair.relation == Relation::adjacent && side.partner() != bystander;
    });
    evidence_.relation_sides = awaiting_relations_.size();
    std::ranges::shuffle(awaiting_relations_,
                         std::minstd_rand(static_cast<std::uint32_t>(seeded_rng_.word())));
    std::vector<bool> minds_values(entries_.size());
    for (const EntryIndex entry : plan_.entries) {
      minds_values[entry] = steering_.minds_values(entry);
    }
    std::ranges::stable_sort(awaiting_relations_, {}, [&](const Side& side) {
      return std::pair<bool, bool>(minds_values[side.entry()], side.partner() == side.entry());
    });
  }
  constexpr std::uint64_t allowance = 100'000;
  for (const std::uint64_t end = work_done() + allowance;
       !awaiting_relations_.empty() && work_done() < end && !out_of_time_;
       awaiting_relations_.pop_back()) {
    const Side side = awaiting_relations_.back();
    std::vector<Lead> leads = related_interference(entries_, side.entry());
    for (Scenario& solo : related_solos(entries_, side.entry())) {
      leads.push_back({std::move(solo)});
    }
    // So that a pair has the same scenarios whenever its turn comes.
    Rng rng(1);
    for (const Lead& lead : leads) {
      const auto race =
          is_open(side) ? race_of(entries_, lead, side.pair, side.suspect, rng) : std::nullopt;
      if (race && run(*race)) {
        suggest_(*race);
      }
    }
    evidence_.relation_sides_raced += out_of_time_ ? 0 : 1;
  }
}

void OperandSearch::run_seeded_round() {
  out_of_time_ = false;
  sweep_bytes();
  // Steering in a race may reach a branch behind which there is more to steer for.
  for (int pass = 0; pass < 2 && !out_of_time_; ++pass) {
    for (const EntryIndex entry : plan_.entries) {
      if (!out_of_time_ && !pair_table_.settles({entry})) {
        steering_.steer_on(entry, seeded_rng_);
      }
    }
    race_discoveries();
    if (pass == 0) {
      race_relations();
    }
  }
  for (const Side& side : first_round_ ? sides() : std::vector<Side>{}) {
    if (side.suspect != Suspect::first || !is_open(side)) {
      continue;
    }
    const Suspect suspect = seeded_rng_.pick({Suspect::first, Suspect::second});
    if (const auto race =
            draw(pair_scenarios(entries_, side.pair, suspect), seeded_rng_, rc::kNominalSize)) {
      run(*race, seeded_rng_.below(explorer_.places()));
    }
  }
  first_round_ = false;
}

}  // namespace atomverify
