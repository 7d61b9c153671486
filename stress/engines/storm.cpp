#include "engines/storm.hpp"

#include <algorithm>
#include <utility>

#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"

namespace atomverify {
namespace {

constexpr std::size_t first_size = 1 << 12;
constexpr std::size_t growth = 4;

/// A CAS loop slows with the square of its contenders, so a storm grows only while the next one
/// should still end within this time.
constexpr Seconds longest_run{2};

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
    if (plan.job == Job::replay) {
      entry_sets_.push_back(entries_in(plan.witness.scenario));
    } else {
      choose_pairs();
    }
    std::erase_if(entry_sets_, [&](const EntrySet& entry_set) {
      return !can_storm(entries_, entry_set) || faults_.settles(entry_set);
    });
    evidence_.pairs = entry_sets_.size();
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const Seconds overtime = plan_.budget + (platform_.parallel ? plan_.patience : Seconds{});
    if (!entry_sets_.empty()) {
      climb(entry_sets_.front(), open_cases_.in_a_hurry() ? Seconds{} : Seconds::max());
    }
    // Beside the stress engine, small storms of many pairs get only a share of the time.
    const Seconds pairs_end =
        plan_.patience > Seconds{} ? overtime : stopwatch_.elapsed() + open_cases_.budget() / 2;
    for (const EntrySet& entry_set : entry_sets_) {
      if (stopwatch_.elapsed() > pairs_end) {
        break;
      }
      storm(entry_set, first_size);
      ++evidence_.pairs_stormed;
    }
    repeating_ = !platform_.is_device();
    while (drop_settled() && stopwatch_.elapsed() < open_cases_.budget()) {
      climb(widened(rng_.pick(entry_sets_)), open_cases_.budget());
    }
    while (drop_settled() && !open_cases_.in_a_hurry() &&
           evidence_.totals.control_catches < required_catches && stopwatch_.elapsed() < overtime) {
      storm(rng_.pick(entry_sets_), first_size * growth * growth);
    }
    report();
  }

 private:
  void choose_pairs() {
    for (const Pair& pair : own_pairs(entries_, plan_)) {
      if (pair.relation == Relation::overlapping && pair.offset == 0) {
        entry_sets_.push_back(entries_in(pair));
      }
    }
  }

  bool drop_settled() {
    if (std::exchange(stale_, false)) {
      std::erase_if(entry_sets_,
                    [&](const EntrySet& entry_set) { return faults_.settles(entry_set); });
    }
    return !entry_sets_.empty();
  }

  /// Half the time, joins a second pair if all may meet under the case of the first.
  EntrySet widened(const EntrySet& pair) {
    const Case contract = weakest_case(entries_[pair.front()], entries_[pair.back()]);
    for (int attempt = rng_.one_in(2) ? 16 : 0; attempt > 0; --attempt) {
      EntrySet entry_set;
      std::ranges::set_union(pair, rng_.pick(entry_sets_), std::back_inserter(entry_set));
      const auto meets_all = [&](EntryIndex a) {
        return std::ranges::all_of(
            entry_set, [&](EntryIndex b) { return binds(contract, entries_[a], entries_[b]); });
      };
      if (std::ranges::all_of(entry_set, meets_all) && can_storm(entries_, entry_set) &&
          !faults_.settles(entry_set)) {
        return entry_set;
      }
    }
    return pair;
  }

  void climb(const EntrySet& entry_set, Seconds deadline) {
    for (std::size_t size = first_size; size <= max_storm_calls; size *= growth) {
      if (storm(entry_set, size) * growth * growth > longest_run ||
          stopwatch_.elapsed() > deadline) {
        break;
      }
    }
  }

  /// Returns how long the subject took.
  Seconds storm(const EntrySet& entry_set, std::size_t size) {
    if (faults_.settles(entry_set)) {
      return {};
    }
    const std::size_t lanes = std::min(size, platform_.storm_lanes);
    const bool unused =
        platform_.is_device() && can_storm_unused(entries_, entry_set) && rng_.one_in(3);
    const Storm storm = draw_storm(entries_, entry_set, {lanes, size / lanes, unused}, rng_);
    const Seconds taken = run_and_check(storm, entry_set);
    // Drawing a storm costs more than running it on the host, and each run interleaves anew.
    constexpr int repeats = 7;
    for (int repeat = 0; repeat < repeats && repeating_ && !faults_.settles(entry_set) &&
                         stopwatch_.elapsed() < open_cases_.budget();
         ++repeat) {
      run_and_check(storm, entry_set);
    }
    if (!faults_.settles(entry_set) && platform_.parallel && size < max_storm_calls / growth) {
      const StormOutcome outcome = executor_.storm(storm, control_for(outline_of(storm)));
      ++evidence_.totals.control_rounds;
      evidence_.totals.control_catches += check_storm(storm, outcome) ? 1 : 0;
    }
    if (stopwatch_.elapsed() - Seconds(evidence_.totals.seconds) > Seconds(0.2)) {
      report();
    }
    return taken;
  }

  Seconds run_and_check(const Storm& storm, const EntrySet& entry_set) {
    const Stopwatch stopwatch;
    const StormOutcome outcome = executor_.storm(storm, std::nullopt);
    const Seconds taken = stopwatch.elapsed();
    ++evidence_.totals.scenarios;
    evidence_.totals.operations += storm.calls.size();
    evidence_.most_calls = std::max<std::uint64_t>(evidence_.most_calls, storm.calls.size());
    evidence_.most_lanes = std::max<std::uint64_t>(evidence_.most_lanes, storm.lanes());
    if (auto storm_proof = check_storm(storm, outcome)) {
      const FindingKind kind = storm_proof->anomaly == Anomaly::stray_write
                                   ? FindingKind::neighbour_damaged
                                   : FindingKind::not_atomic;
      const Witness witness{.kind = kind,
                            .engine = Engine::storm,
                            .scenario = outline_of(storm),
                            .storm_proof = std::move(storm_proof)};
      emit_(witness);
      open_cases_.record(witness);
      faults_.add(entry_set);
      stale_ = true;
    }
    return taken;
  }

  void report() {
    evidence_.totals.rounds = evidence_.totals.scenarios;
    evidence_.totals.seconds = stopwatch_.elapsed().count();
    emit_(evidence_);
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
  /// Whether a witness may have settled some of the entry sets.
  bool stale_ = false;
  /// Set once every pair has had its storm.
  bool repeating_ = false;
  Stopwatch stopwatch_;
  StormEvidence evidence_;
};

}  // namespace

void run_storms(Executor& executor, const Plan& plan, const Emit& emit) {
  StormSearch(executor, plan, emit).run();
}

}  // namespace atomverify
