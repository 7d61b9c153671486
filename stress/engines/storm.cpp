#include "engines/storm.hpp"

#include <algorithm>
#include <utility>

#include "engines/judging.hpp"
#include "engines/pair_ledger.hpp"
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
        dice_(plan.seed) {
    if (plan.job == Job::replay) {
      casts_.push_back(cast_of(plan.witness.scenario));
    } else {
      choose_pairs();
    }
    std::erase_if(casts_, [&](const Cast& cast) {
      return !can_storm(entries_, cast) || faults_.settles(cast);
    });
    evidence_.pairs = casts_.size();
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const Seconds overtime = plan_.budget + (platform_.parallel ? plan_.patience : Seconds{});
    if (!casts_.empty()) {
      climb(casts_.front(), open_cases_.in_a_hurry() ? Seconds{} : Seconds::max());
    }
    // Beside the stress engine, small storms of many pairs get only a share of the time.
    const Seconds pairs_end =
        plan_.patience > Seconds{} ? overtime : stopwatch_.elapsed() + open_cases_.budget() / 2;
    for (const Cast& cast : casts_) {
      if (stopwatch_.elapsed() > pairs_end) {
        break;
      }
      storm(cast, first_size);
      ++evidence_.pairs_stormed;
    }
    repeating_ = !platform_.is_device();
    while (drop_settled() && stopwatch_.elapsed() < open_cases_.budget()) {
      climb(widened(dice_.pick(casts_)), open_cases_.budget());
    }
    while (drop_settled() && !open_cases_.in_a_hurry() &&
           evidence_.totals.control_catches < required_catches && stopwatch_.elapsed() < overtime) {
      storm(dice_.pick(casts_), first_size * growth * growth);
    }
    report();
  }

 private:
  void choose_pairs() {
    for (const Pair& pair : own_pairs(entries_, plan_)) {
      if (pair.relation == Relation::overlapping && pair.offset == 0) {
        casts_.push_back(cast_of(pair));
      }
    }
  }

  bool drop_settled() {
    if (std::exchange(stale_, false)) {
      std::erase_if(casts_, [&](const Cast& cast) { return faults_.settles(cast); });
    }
    return !casts_.empty();
  }

  /// Half the time, joins a second pair if all may meet under the case of the first.
  Cast widened(const Cast& pair) {
    const Case contract = weakest_case(entries_[pair.front()], entries_[pair.back()]);
    for (int attempt = dice_.one_in(2) ? 16 : 0; attempt > 0; --attempt) {
      Cast cast;
      std::ranges::set_union(pair, dice_.pick(casts_), std::back_inserter(cast));
      const auto meets_all = [&](EntryIndex a) {
        return std::ranges::all_of(
            cast, [&](EntryIndex b) { return binds(contract, entries_[a], entries_[b]); });
      };
      if (std::ranges::all_of(cast, meets_all) && can_storm(entries_, cast) &&
          !faults_.settles(cast)) {
        return cast;
      }
    }
    return pair;
  }

  void climb(const Cast& cast, Seconds deadline) {
    for (std::size_t size = first_size; size <= max_storm_calls; size *= growth) {
      if (storm(cast, size) * growth * growth > longest_run || stopwatch_.elapsed() > deadline) {
        break;
      }
    }
  }

  /// Returns how long the subject took.
  Seconds storm(const Cast& cast, std::size_t size) {
    if (faults_.settles(cast)) {
      return {};
    }
    const std::size_t lanes = std::min(size, platform_.storm_lanes);
    const bool unused =
        platform_.is_device() && can_storm_unused(entries_, cast) && dice_.one_in(3);
    const Storm storm = draw_storm(entries_, cast, {lanes, size / lanes, unused}, dice_);
    const Seconds taken = run_and_check(storm, cast);
    // Drawing a storm costs more than running it on the host, and each run interleaves anew.
    constexpr int repeats = 7;
    for (int repeat = 0; repeat < repeats && repeating_ && !faults_.settles(cast) &&
                         stopwatch_.elapsed() < open_cases_.budget();
         ++repeat) {
      run_and_check(storm, cast);
    }
    if (!faults_.settles(cast) && platform_.parallel && size < max_storm_calls / growth) {
      const StormOutcome outcome = executor_.storm(storm, control_for(outline_of(storm)));
      ++evidence_.totals.control_rounds;
      evidence_.totals.control_catches += find_breach(storm, outcome) ? 1 : 0;
    }
    if (stopwatch_.elapsed() - Seconds(evidence_.totals.seconds) > Seconds(0.2)) {
      report();
    }
    return taken;
  }

  Seconds run_and_check(const Storm& storm, const Cast& cast) {
    const Stopwatch stopwatch;
    const StormOutcome outcome = executor_.storm(storm, std::nullopt);
    const Seconds taken = stopwatch.elapsed();
    ++evidence_.totals.scenarios;
    evidence_.totals.operations += storm.calls.size();
    evidence_.most_calls = std::max<std::uint64_t>(evidence_.most_calls, storm.calls.size());
    evidence_.most_lanes = std::max<std::uint64_t>(evidence_.most_lanes, storm.lanes());
    if (auto breach = find_breach(storm, outcome)) {
      const Symptom symptom =
          breach->flaw == Flaw::stray_write ? Symptom::neighbour_damaged : Symptom::not_atomic;
      const Defect defect{.symptom = symptom,
                          .engine = Engine::storm,
                          .scenario = outline_of(storm),
                          .breach = std::move(breach)};
      emit_(defect);
      open_cases_.record(defect);
      faults_.add(cast);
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
  Dice dice_;
  std::vector<Cast> casts_;
  /// Whether a defect may have settled some of the casts.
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
