#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engines/engine.hpp"
#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "engines/ramp.hpp"
#include "findings/wording.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"

namespace atomverify {
namespace {

/// For a subject so slow that the ramp's first size would already take too long.
constexpr std::size_t slow_storm_calls = 1 << 7;

/// In storms' worth of calls. It may add up over several, as under a lock that one thread hogs.
constexpr double required_overlap = 0.25;

class StormSearch {
 public:
  StormSearch(Executor& executor, const Plan& plan, const Emit& emit)
      : executor_(executor),
        entries_(executor.entries()),
        plan_(plan),
        emit_(emit),
        platform_(executor.platform()),
        faults_(known_faults(entries_, plan)),
        open_cases_(entries_, plan),
        rng_(plan.seed) {
    if (plan.has_witness()) {
      add_pair(entries_in(plan.witness.scenario));
      return;
    }
    for (const Pair& pair : own_pairs(entries_, plan_)) {
      if (pair.relation == Relation::overlapping && pair.offset == 0) {
        add_pair(entries_in(pair));
      }
    }
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const Seconds overtime = plan_.budget + (platform_.parallel ? plan_.patience : Seconds{});
    if (!entry_sets_.empty()) {
      choose_first_size(entry_sets_.front());
      climb(entry_sets_.front(), open_cases_.in_a_hurry() ? Seconds{} : plan_.time_left);
    }
    // Beside an engine that leads, small storms of many pairs get only a share of the time.
    storm_each_pair(plan_.leads ? overtime : stopwatch_.elapsed() + open_cases_.budget() / 2);
    if (plan_.leads) {
      take_turns(stopwatch_.elapsed() + open_cases_.budget() / 4);
    }
    repeating_ = !platform_.is_device();
    while (drop_settled() && stopwatch_.elapsed() < open_cases_.budget()) {
      climb(widened(rng_.pick(entry_sets_)), open_cases_.budget());
    }
    while (drop_settled() && !open_cases_.in_a_hurry() &&
           evidence_.totals.control_catches < required_catches && stopwatch_.elapsed() < overtime) {
      storm(rng_.pick(entry_sets_), first_size_ * Ramp::growth * Ramp::growth);
    }
    report();
  }

 private:
  struct Stormed {
    /// By the subject.
    Seconds taken{};
    /// Whether each entry kept changing the cell, or a fault showed.
    bool tells = true;
    double overlap = 1;
  };

  void add_pair(const EntrySet& pair) {
    if (faults_.settles(pair)) {
      return;
    }
    if (can_storm(entries_, pair)) {
      entry_sets_.push_back(pair);
      evidence_.pairs += 1;
    } else if (plan_.leads) {
      emit_(NotCovered{{}, pair, "a storm cannot check some of their pairs"});
    }
  }

  void choose_first_size(const EntrySet& pair) {
    if (platform_.is_device()) {
      return;
    }
    Storm pilot = draw(pair, slow_storm_calls);
    if (run_and_check(pilot, pair).taken >
        Ramp::longest_run * slow_storm_calls / Ramp::first_calls) {
      first_size_ = slow_storm_calls;
    }
  }

  /// A pair counts only once both of its entries have kept changing the cell, on threads that ran
  /// at the same time.
  void storm_each_pair(Seconds deadline) {
    struct Owed {
      EntrySet pair;
      double overlap = required_overlap;
    };
    std::vector<Owed> todo;
    todo.reserve(entry_sets_.size());
    for (const EntrySet& pair : entry_sets_) {
      todo.push_back({pair});
    }
    do {
      for (Owed& owed : todo) {
        if (stopwatch_.elapsed() > deadline) {
          return;
        }
        if (const Stormed stormed = storm(owed.pair, first_size_); stormed.tells) {
          owed.overlap -= stormed.overlap;
          evidence_.pairs_stormed += owed.overlap <= 0 ? 1 : 0;
        } else if (!can_keep_writing(draw(owed.pair, first_size_))) {
          owed.overlap = 0;
          give_up(owed.pair);
        }
      }
      std::erase_if(todo, [](const Owed& each) { return each.overlap <= 0; });
    } while (plan_.leads && platform_.parallel && !todo.empty());
  }

  void give_up(const EntrySet& pair) {
    evidence_.pairs = evidence_.pairs - 1;
    if (plan_.leads) {
      emit_(NotCovered{{}, pair, "in some of their pairs, one soon stops changing the cell"});
    }
  }

  /// A few climbs can take all of the time, and would leave the other pairs with one small storm.
  void take_turns(Seconds deadline) {
    for (std::size_t turn = 0;
         drop_settled() && stopwatch_.elapsed() < std::min(deadline, open_cases_.budget());
         ++turn) {
      storm(entry_sets_[turn % entry_sets_.size()], first_size_);
    }
  }

  bool drop_settled() {
    if (std::exchange(stale_, false)) {
      std::erase_if(entry_sets_, [&](const EntrySet& each) { return faults_.settles(each); });
    }
    return !entry_sets_.empty();
  }

  /// Half the time, joins a second pair if all may meet under the case of the first.
  EntrySet widened(const EntrySet& pair) {
    const Case contract = weakest_case(entries_[pair.front()], entries_[pair.back()]);
    for (int attempt = rng_.one_in(2) ? 16 : 0; attempt > 0; --attempt) {
      EntrySet joined;
      std::ranges::set_union(pair, rng_.pick(entry_sets_), std::back_inserter(joined));
      const auto meets_all = [&](EntryIndex a) {
        return std::ranges::all_of(
            joined, [&](EntryIndex b) { return binds(contract, entries_[a], entries_[b]); });
      };
      if (std::ranges::all_of(joined, meets_all) && can_storm(entries_, joined) &&
          !faults_.settles(joined)) {
        return joined;
      }
    }
    return pair;
  }

  void climb(const EntrySet& entry_set, Seconds deadline) {
    Ramp ramp(first_size_ < Ramp::first_calls ? first_size_ : max_storm_calls, max_storm_calls);
    while (ramp.grow(storm(entry_set, ramp.calls()).taken) && stopwatch_.elapsed() <= deadline) {
    }
  }

  Storm draw(const EntrySet& entry_set, std::size_t size) {
    const std::size_t threads = std::min(size, platform_.storm_threads);
    const bool on_device = platform_.is_device();
    return draw_storm(
        entries_, entry_set,
        {.threads = threads,
         .calls_per_thread = size / threads,
         .results_unused = on_device && can_storm_unused(entries_, entry_set) && rng_.one_in(3),
         .may_aim_cas = !on_device},
        rng_);
  }

  Stormed storm(const EntrySet& entry_set, std::size_t size) {
    if (faults_.settles(entry_set)) {
      return {};
    }
    Storm storm = draw(entry_set, size);
    const Stormed first = run_and_check(storm, entry_set);
    // Drawing a storm costs more than running it on the host, and each run interleaves anew.
    constexpr int repeats = 7;
    for (int repeat = 0; repeat < repeats && repeating_ && !faults_.settles(entry_set) &&
                         stopwatch_.elapsed() < open_cases_.budget();
         ++repeat) {
      run_and_check(storm, entry_set);
    }
    if (!faults_.settles(entry_set) && platform_.parallel &&
        size < max_storm_calls / Ramp::growth) {
      const StormOutcome outcome = perform(storm, control_for(outline_of(storm)));
      ++evidence_.totals.control_rounds;
      evidence_.totals.control_catches += check_storm(storm, outcome) ? 1 : 0;
    }
    if (stopwatch_.elapsed() - Seconds(evidence_.totals.seconds) > Seconds(0.2)) {
      report();
    }
    return first;
  }

  /// Leaves the storm with the operands that its calls really had.
  StormOutcome perform(Storm& storm, std::optional<Control> control) {
    StormOutcome outcome = executor_.storm(storm, control);
    for (std::size_t i = 0; i < outcome.first_operands.size(); ++i) {
      storm.calls[i].a = outcome.first_operands[i];
    }
    return outcome;
  }

  Stormed run_and_check(Storm& storm, const EntrySet& entry_set) {
    const Stopwatch stopwatch;
    const StormOutcome outcome = perform(storm, std::nullopt);
    const Seconds taken = stopwatch.elapsed();
    ++evidence_.totals.scenarios;
    evidence_.totals.operations += storm.calls.size();
    evidence_.most_calls = std::max<std::uint64_t>(evidence_.most_calls, storm.calls.size());
    evidence_.most_threads = std::max<std::uint64_t>(evidence_.most_threads, storm.threads());
    auto proof = check_storm(storm, outcome);
    if (!proof) {
      return {taken, storm.calls.size() <= first_size_ && kept_writing(storm, outcome),
              outcome.overlap.value_or(1)};
    }
    const Witness witness{.kind = proof->anomaly == Anomaly::stray_write
                                      ? FindingKind::neighbour_damaged
                                      : FindingKind::not_atomic,
                          .scenario = outline_of(storm),
                          .storm_proof = std::move(proof)};
    emit_(witness);
    open_cases_.record(witness);
    faults_.add(entry_set);
    stale_ = true;
    return {taken};
  }

  void report() {
    evidence_.totals.rounds = evidence_.totals.scenarios;
    evidence_.totals.seconds = stopwatch_.elapsed().count();
    emit_(Evidence{.storm = evidence_});
  }

  Executor& executor_;
  const Entries& entries_;
  const Plan& plan_;
  const Emit& emit_;
  Platform platform_;
  FaultIndex faults_;
  OpenCases open_cases_;
  Rng rng_;
  std::vector<EntrySet> entry_sets_;
  std::size_t first_size_ = Ramp::first_calls;
  /// Whether a witness may have settled some of the entry sets.
  bool stale_ = false;
  /// Set once every pair has had its storm.
  bool repeating_ = false;
  Stopwatch stopwatch_;
  StormEvidence evidence_;
};

void run_storms(Executor& executor, const Plan& plan, const Emit& emit) {
  StormSearch(executor, plan, emit).run();
}

class StormEngine : public EngineDescriptor {
 public:
  StormEngine()
      : EngineDescriptor({.turn = 40,
                          .authority = 30,
                          .jobs = {{"storm", run_storms}},
                          .needs_parallelism = true}) {}

  [[nodiscard]] bool runs_on(Backend backend) const override {
    return backend->runs_on != RunsOn::interpreter;
  }

  void claim_time(Plan& plan, TimePool& pool) const override {
    EngineDescriptor::claim_time(plan, pool);
    if (!plan.leads) {
      plan.budget = pool.set_by_user ? pool.left / 5 : std::min(pool.left / 5, Seconds(2));
      plan.patience = {};
      pool.left -= plan.budget;
    }
  }

  ReplayEvidence replay(Supervisor& supervisor, const Plan& plan) const override {
    Plan storms = plan;
    storms.job = traits.jobs.front().name;
    storms.leads = true;
    supervisor.run(storms);
    const StormEvidence evidence = supervisor.seen().evidence.storm.value_or(StormEvidence{});
    return {evidence.totals, evidence.suffices()};
  }

  [[nodiscard]] bool suffices(const Observations& seen, Case) const override {
    return seen.evidence.storm && seen.evidence.storm->suffices();
  }

  [[nodiscard]] std::string shortfall(const Observations& seen, Case) const override {
    const StormEvidence storm = seen.evidence.storm.value_or(StormEvidence{});
    if (seen.evidence.storm && storm.pairs == 0) {
      return "No storm can check these operations. Add the stress engine.";
    }
    return fmt::format(
        "Only {} of {} pairs had a storm in which both kept writing at the same time, and {} "
        "controls were caught. Add the stress engine, or raise --patience.",
        grouped(storm.pairs_stormed), grouped(storm.pairs), grouped(storm.totals.control_catches));
  }

  [[nodiscard]] EvidenceRows rows(const Counts& counts) const override {
    const StormEvidence& storm = counts.evidence.storm.value();
    const RaceTotals& totals = storm.totals;
    if (totals.scenarios == 0) {
      return {};
    }
    return {
        {"storm",
         fmt::format("{} checked in {}; the largest had {} from {}",
                     counted(totals.operations, "operation"), counted(totals.scenarios, "storm"),
                     counted(storm.most_calls, "call"), counted(storm.most_threads, "thread")),
         counts.evidence.stress.has_value()},
        {"",
         fmt::format("{} of {} pairs that a storm can check; {} of {} controls caught",
                     grouped(storm.pairs_stormed), grouped(storm.pairs),
                     grouped(totals.control_catches), grouped(totals.control_rounds)),
         true}};
  }

  [[nodiscard]] std::string meaning_of_pass(bool, Backend) const override {
    return "This vouches only for what a storm can see: it has no evidence for each pair.";
  }

  [[nodiscard]] std::string provenance(const Witness& witness, Backend) const override {
    return witness.storm_proof ? "" : "It came in a storm of such calls.";
  }
};

}  // namespace

const EngineDescriptor& storm_engine() {
  static const StormEngine engine;
  return engine;
}

}  // namespace atomverify
