#include "engines/explore/search.hpp"

#include <set>

#include "engines/explore/operand_search.hpp"
#include "engines/explore/shrinking.hpp"
#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "explore/explorer.hpp"
#include "findings/notation.hpp"
#include "generators/scenarios.hpp"

namespace atomverify {
namespace {

/// The first round does not use the run's seed, so that what it finds or proves is always the same.
constexpr std::uint64_t first_round_seed = 1;

void draw_into(std::vector<Scenario>& scenarios, const rc::Gen<Scenario>& generator,
               std::initializer_list<int> sizes, Rng& rng) {
  for (const int size : sizes) {
    if (auto scenario = draw(generator, rng, size)) {
      scenarios.push_back(std::move(*scenario));
    }
  }
}

std::vector<Scenario> solos_of(const Entries& entries, EntryIndex entry, Rng& rng) {
  std::vector<Scenario> scenarios;
  for (int i = 0; i < 8; ++i) {
    draw_into(scenarios, solo_scenarios(entries, entry), {0, rc::kNominalSize, rc::kNominalSize},
              rng);
  }
  return scenarios;
}

class ExploreSearch {
 public:
  ExploreSearch(Executor& executor, const Plan& plan, const Emit& emit)
      : explorer_(explorer_of(executor)),
        executor_(executor),
        entries_(executor.entries()),
        plan_(plan),
        emit_(emit),
        pair_table_(entries_, plan),
        rng_(first_round_seed),
        operands_(
            executor, plan, pair_table_,
            [this](const Scenario& scenario, int place) { return try_chosen(scenario, place); },
            [this](const Scenario& scenario) { suggest(scenario); }),
        end_(plan.budget + std::max(plan.patience, (plan.time_left - plan.budget) / 2)) {
    evidence_.longest_spin = longest_spin;
    evidence_.sees_weak_cas = executor.platform().compiler.starts_with("GCC");
    for (const Depth depth : all_of<Depth>()) {
      evidence_.stages.push_back({depth});
    }
  }

  void run() {
    if (plan_.has_warned) {
      explorer_.stop_warning();
    }
    for (const EntryIndex entry : plan_.entries) {
      try_alone(entry);
    }
    const Seconds first_round = std::max(plan_.budget, plan_.first_round);
    operands_end_ = stopwatch_.elapsed() + first_round / 3;
    operands_.steer_alone();
    if (plan_.cases.empty()) {
      return;
    }
    explore_pairs(Depth::pair, plan_.budget + plan_.patience);
    operands_end_ = std::max(first_round, stopwatch_.elapsed() + first_round / 3);
    operands_.race_discoveries();
    operands_.race_literals();
    explore_pairs(Depth::series, first_round);
    explore_pairs(Depth::trio, first_round);
    operands_end_ = std::max(first_round, stopwatch_.elapsed() + first_round / 6);
    operands_.run_seeded_round();
    operands_end_ = plan_.budget;
    first_round_ = false;
    rng_ = Rng(plan_.seed);
    for (bool any = plan_.open_ended; any && stopwatch_.elapsed() < plan_.budget;) {
      any = false;
      for (const Depth depth : all_of<Depth>()) {
        any = explore_pairs(depth, plan_.budget) || any;
      }
      operands_.run_seeded_round();
    }
    evidence_.lines = explorer_.lines_reached(plan_.entries);
    report(true);
  }

 private:
  void try_alone(EntryIndex entry) {
    if (pair_table_.settles({entry})) {
      return;
    }
    std::vector<Scenario> solos = solos_of(entries_, entry, rng_);
    drop_unrunnable(executor_, solos, emit_);
    if (const auto blind_spot = explorer_.find_blind_spot(solos, end_)) {
      note(*blind_spot);
    }
    explore_all(solos, Depth::pair, plan_.budget + plan_.patience);
  }

  /// Returns whether any pair was still open.
  bool explore_pairs(Depth depth, Seconds deadline) {
    if (depth >= Depth::trio && executor_.platform().threads < 3) {
      return false;
    }
    StageEvidence& stage = evidence_.stages.at(static_cast<std::size_t>(depth));
    bool any = false;
    for (PairRecord& record : pair_table_.records()) {
      const EntrySet entry_set = entries_in(record.pair);
      if (pair_table_.settles(entry_set) || record.set_aside || !record.is_explored(first_round_) ||
          (depth >= Depth::trio && record.pair.relation == Relation::adjacent)) {
        continue;
      }
      any = true;
      stage.pairs += first_round_ && record.own() ? 1 : 0;
      if (stopwatch_.elapsed() >= deadline) {
        continue;
      }
      std::vector<Scenario> scenarios = scenarios_for(record.pair, depth);
      drop_unrunnable(executor_, scenarios, [](const Event&) {});
      const std::size_t exhausted = explore_all(scenarios, depth, deadline);
      if (is_any_unseen(entry_set)) {
        continue;
      }
      // What is wrong alone fails on the first schedule, so the others cannot be judged.
      record.set_aside = pair_table_.tolerates_any(entry_set) && exhausted < scenarios.size();
      stage.scenarios += exhausted;
      if (first_round_ && exhausted == scenarios.size() && exhausted > 0) {
        stage.pairs_exhausted += record.own() ? 1 : 0;
        record.exhausted = record.exhausted || depth == Depth::pair;
      }
      if (stopwatch_.elapsed() - reported_ > Seconds(0.2)) {
        report();
      }
    }
    return any;
  }

  std::vector<Scenario> scenarios_for(const Pair& pair, Depth depth) {
    constexpr int full = rc::kNominalSize;
    std::vector<Scenario> scenarios;
    for (const Suspect suspect : {Suspect::first, Suspect::second}) {
      switch (depth) {
        case Depth::pair:
          draw_into(scenarios, pair_scenarios(entries_, pair, suspect), {0, full, full}, rng_);
          break;
        case Depth::series:
          draw_into(scenarios, retry_scenarios(entries_, pair, suspect), {first_round_ ? 0 : full},
                    rng_);
          break;
        case Depth::trio:
          draw_into(scenarios, trio_scenarios(entries_, pair, suspect), {first_round_ ? 0 : full},
                    rng_);
          break;
        case Depth::mix:
          draw_into(scenarios, mixed_scenarios(entries_, entries_in(pair), 3, 2), {full}, rng_);
          break;
        case Depth::long_mix:
          if (suspect == Suspect::first) {
            draw_into(scenarios, mixed_scenarios(entries_, entries_in(pair), 3, 3), {full}, rng_);
          }
          break;
      }
    }
    return scenarios;
  }

  /// Returns how many were exhausted. Stops at a fault.
  std::size_t explore_all(const std::vector<Scenario>& scenarios, Depth depth, Seconds deadline) {
    std::size_t exhausted = 0;
    for (const Scenario& scenario : scenarios) {
      if (stopwatch_.elapsed() >= deadline) {
        break;
      }
      const int place = rng_.below(explorer_.places());
      const Exploration found =
          depth == Depth::long_mix ? explorer_.explore_without_idle_laps(
                                         scenario, place, Deadline(deadline - stopwatch_.elapsed()))
                                   : explore(scenario, place, deadline);
      if (found.candidate) {
        if (tell_unless_tolerated(*found.candidate)) {
          break;
        }
        continue;
      }
      // The deeper stages only count what they exhausted; a pass does not rest on them.
      if (found.not_covered && depth == Depth::pair && first_round_) {
        note(*found.not_covered);
        break;
      }
      exhausted += found.exhausted ? 1 : 0;
    }
    return exhausted;
  }

  Exploration explore(const Scenario& scenario, int place, Seconds deadline) {
    operands_.steering().listen();
    Exploration found =
        explorer_.explore(scenario, place, Deadline(deadline - stopwatch_.elapsed()));
    if (!found.candidate) {
      operands_.steering().learn(scenario);
    }
    if (found.sampled) {
      const EntrySet entry_set = entries_in(scenario);
      evidence_.sampled.insert(pair_text(entries_, {entry_set.front(), entry_set.back()}));
    }
    if (found.warning) {
      emit_(Candidate{explorer_.with_fewest_switches(*found.warning, end_)});
      explorer_.stop_warning();
    }
    return found;
  }

  /// Returns whether it was told.
  bool tell_unless_tolerated(const Witness& found) {
    const bool tolerated = pair_table_.tolerates_any(entries_in(found.scenario));
    if (tolerated && is_wrong_in_turn(executor_, found.scenario)) {
      return false;
    }
    const Witness candidate = shrink_candidate(explorer_, found, end_);
    if (tolerated && is_wrong_alone(candidate)) {
      return false;
    }
    emit_(Candidate{candidate});
    pair_table_.record(candidate);
    return true;
  }

  OperandSearch::Tried try_chosen(const Scenario& scenario, int place) {
    using Tried = OperandSearch::Tried;
    if (stopwatch_.elapsed() >= operands_end_) {
      return Tried::out_of_time;
    }
    if (!executor_.obstacle_in(scenario).empty()) {
      return Tried::not_judged;
    }
    const Exploration found = explore(scenario, place, operands_end_);
    if (found.candidate && tell_unless_tolerated(*found.candidate)) {
      return Tried::failed;
    }
    // Assembly on a rare path is as unseen as any other.
    if (found.not_covered && found.not_covered->entry_set.size() == 1 && scenario.threads() == 1) {
      note(*found.not_covered);
    }
    return found.exhausted ? Tried::held : Tried::not_judged;
  }

  /// What exploration cannot see of a rare path, real threads may show.
  void suggest(const Scenario& race) {
    constexpr std::size_t most = 1024;
    if (suggested_ < most && is_any_unseen(entries_in(race)) && exposes_lead(race)) {
      ++suggested_;
      emit_(Suggestion{race});
    }
  }

  [[nodiscard]] bool is_any_unseen(const EntrySet& entry_set) const {
    return std::ranges::any_of(entry_set, [&](EntryIndex each) { return unseen_.contains(each); });
  }

  /// An entry that is not seen whole still runs, since a fault that shows is real.
  void note(const NotCovered& not_covered) {
    if (!is_any_unseen(not_covered.entry_set)) {
      emit_(not_covered);
    }
    if (not_covered.entry_set.size() == 1) {
      unseen_.insert(not_covered.entry_set.front());
    }
  }

  void report(bool last = false) {
    evidence_.schedules = explorer_.totals().schedules;
    evidence_.states = explorer_.totals().states;
    evidence_.spurious_failures = explorer_.totals().spurious_failures;
    evidence_.memory_model = explorer_.totals().lesser_model.value_or(plan_.target.memory_model);
    evidence_.stale_reads = explorer_.totals().stale_reads;
    reported_ = stopwatch_.elapsed();
    // Groups run side by side, so only the first counts the time.
    evidence_.seconds = plan_.group.index == 0 ? reported_.count() : 0;
    evidence_.operands = operands_.evidence();
    emit_(Evidence{.explore = evidence_});
    emit_(pair_table_.evidence(last));
  }

  Explorer& explorer_;
  Executor& executor_;
  const Entries& entries_;
  const Plan& plan_;
  const Emit& emit_;
  PairTable pair_table_;
  Rng rng_;
  OperandSearch operands_;
  Stopwatch stopwatch_;
  Seconds reported_{};
  Seconds operands_end_{};
  std::size_t suggested_ = 0;
  /// For all but the search itself, whose stages end sooner. The rest of the time that is left is
  /// for confirming what the search finds last.
  Deadline end_;
  ExploreEvidence evidence_;
  std::set<EntryIndex> unseen_;
  bool first_round_ = true;
};

Event explain(Explorer& explorer, const Entries& entries, const Scenario& scenario,
              Deadline deadline) {
  explorer.stop_warning();
  bool exhausted = true;
  // A setting is searched at one place.
  const int places = scenario.setting == Setting{} ? explorer.places() : 1;
  bool goes_on = true;
  for (int place = 0; place < places && goes_on; ++place) {
    const Exploration found = explorer.explore(scenario, place, deadline);
    if (found.candidate) {
      return Candidate{explorer.with_fewest_switches(*found.candidate, deadline)};
    }
    exhausted = exhausted && found.exhausted;
    goes_on = found.exhausted || found.sampled;
  }
  Rng rng(first_round_seed);
  for (const EntryIndex entry : entries_in(scenario)) {
    exhausted = exhausted && !explorer.find_blind_spot(solos_of(entries, entry, rng), deadline);
  }
  return ReplayEvidence{.totals = {},
                        .sufficient = exhausted && !deadline.passed(),
                        .schedules = explorer.totals().schedules};
}

Explorer& warmed_up_for(Executor& executor, const Scenario& scenario) {
  for (const EntryIndex entry : scenario.setting.age ? EntrySet{} : entries_in(scenario)) {
    warm_up(executor, entry);
  }
  return explorer_of(executor);
}

}  // namespace

void run_explore(Executor& executor, const Plan& plan, const Emit& emit) {
  warm_up(executor, plan);
  explorer_of(executor).host([&] { ExploreSearch(executor, plan, emit).run(); });
}

void run_explain(Executor& executor, const Plan& plan, const Emit& emit) {
  const Scenario& scenario = plan.witness.scenario;
  Explorer& explorer = warmed_up_for(executor, scenario);
  explorer.host(
      [&] { emit(explain(explorer, executor.entries(), scenario, Deadline(plan.patience))); });
}

void run_confirm(Executor& executor, const Plan& plan, const Emit& emit) {
  Explorer& explorer = warmed_up_for(executor, plan.witness.scenario);
  explorer.confirm({.candidate = plan.witness,
                    .stuck_for = plan.budget,
                    .deadline = Deadline(plan.patience),
                    .on_progress = [&](const Witness& so_far) { emit(Candidate{so_far}); },
                    .on_end =
                        [&](const std::optional<Witness>& shown) {
                          if (shown) {
                            emit(*shown);
                          }
                          emit(Finished{});
                        }});
}

}  // namespace atomverify
