// The stress engine's search, in its worker.

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "engines/stress/race_tests.hpp"
#include "findings/finding.hpp"

namespace atomverify {
namespace {

class StressSearch {
 public:
  StressSearch(Executor& executor, const Plan& plan, const Emit& emit)
      : executor_(executor),
        entries_(executor.entries()),
        plan_(plan),
        emit_(emit),
        platform_(executor.platform()),
        pair_table_(entries_, plan),
        rng_(plan.seed),
        batch_size_(platform_),
        deadline_(plan.time_left),
        source_(executor, plan, pair_table_, rng_) {
    for (const Witness& witness : plan.known) {
      note_shrunk(witness);
    }
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const OpenCases& cases = pair_table_.open_cases();
    const auto lacks_evidence = [](const PairRecord& each) { return each.lacks_evidence(); };
    const auto is_awaited = [&](const PairRecord& each) {
      return each.lacks_evidence() && cases.need(each.pair);
    };
    const auto is_open = [](const PairRecord& each) {
      return (each.in_shard && !each.set_aside) || each.lacks_evidence();
    };

    // In the order of the lattice, so that a simple fault explains the pairs that it spoils.
    visit_pairs(pairs_where(lacks_evidence), opening_visits, plan_.budget);
    if (platform_.parallel) {
      keep_visiting(lacks_evidence, [&] { return plan_.budget / 2; });
    }
    race_directed();
    mixing_ = true;
    keep_visiting(is_open, [&] { return cases.budget(); });
    mixing_ = false;
    if (platform_.parallel) {
      keep_visiting(is_awaited, [&] { return plan_.budget + plan_.patience; });
    }
    report(true);
  }

 private:
  using Wanted = std::function<bool(const PairRecord&)>;

  std::vector<PairRecord*> pairs_where(const Wanted& wanted) {
    pair_table_.refresh();
    std::vector<PairRecord*> pairs;
    for (PairRecord& record : pair_table_.records()) {
      if (wanted(record)) {
        pairs.push_back(&record);
      }
    }
    return pairs;
  }

  /// The pairs with the least evidence go first, since the time may end before the last.
  void keep_visiting(const Wanted& wanted, const std::function<Seconds()>& deadline) {
    while (stopwatch_.elapsed() < deadline()) {
      std::vector<PairRecord*> pairs = pairs_where(wanted);
      if (pairs.empty()) {
        return;
      }
      std::ranges::shuffle(pairs, std::minstd_rand(static_cast<std::uint32_t>(rng_.word())));
      std::ranges::stable_sort(
          pairs, {}, [](const PairRecord* each) { return std::ranges::min(each->catches); });
      visit_pairs(pairs, 1, deadline());
    }
  }

  void visit_pairs(const std::vector<PairRecord*>& pairs, std::uint32_t visits, Seconds deadline) {
    std::vector<RaceTest> tests;
    for (PairRecord* record : pairs) {
      for (std::uint32_t visit = 0;
           visit < visits && !pair_table_.settles(entries_in(record->pair)); ++visit) {
        if (auto test = source_.visit(*record)) {
          tests.push_back(std::move(*test));
        }
      }
      if (tests.size() >= batch_size_.tests()) {
        run_batch(std::exchange(tests, {}));
        if (stopwatch_.elapsed() >= deadline) {
          return;
        }
      }
    }
    run_batch(std::move(tests));
  }

  /// A window of one instruction is narrower than a control's, so each goes on until its control
  /// has been caught many times over.
  void race_directed() {
    constexpr std::uint64_t enough_catches = 20 * required_catches;
    constexpr int most_passes = 64;
    const std::vector<Scenario> scenarios = source_.directed(executor_);
    std::vector<std::uint64_t> catches(scenarios.size());
    const Seconds budget = pair_table_.open_cases().budget();
    const Deadline end(std::max(budget - stopwatch_.elapsed(), budget / 4));
    for (int pass = 0; pass < (platform_.parallel ? most_passes : 1); ++pass) {
      std::vector<RaceTest> tests;
      for (std::size_t i = 0; i < scenarios.size() && !end.passed(); ++i) {
        if (catches[i] < enough_catches && !pair_table_.settles(entries_in(scenarios[i]))) {
          tests.push_back({scenarios[i], {rng_.word(), rng_.word(), rng_.word()}, &catches[i]});
        }
        if (!tests.empty() && (tests.size() >= batch_size_.tests() || i + 1 == scenarios.size())) {
          run_batch(std::exchange(tests, {}));
        }
      }
    }
  }

  void run_batch(std::vector<RaceTest> tests) {
    const std::size_t mixes = (tests.size() + 1) / 2;
    racing_ = {};
    race(std::move(tests), pair_reruns_);
    if (mixing_) {
      race(source_.mixes(mixes), mix_reruns_);
    }
    batch_size_.adapt(racing_);
    constexpr Seconds report_interval{0.2};
    if (stopwatch_.elapsed() - reported_ > report_interval) {
      report();
    }
  }

  /// Also races `reruns`, and leaves the next ones there.
  void race(std::vector<RaceTest> tests, std::vector<RaceTest>& reruns) {
    evidence_.totals.scenarios += tests.size();
    for (RaceTest& test : std::exchange(reruns, {})) {
      if (!pair_table_.settles(entries_in(test.scenario))) {
        tests.push_back(std::move(test));
      }
    }
    const Stopwatch stopwatch;
    const std::vector<Tally> tallies = executor_.race(trials_of(tests));
    racing_ += stopwatch.elapsed();
    auto next = tallies.begin();
    for (RaceTest& test : tests) {
      const std::span own(next, test.timings.size());
      next += std::ssize(own);
      if (test.catches != nullptr) {
        count_control(test, *next++);
      }
      Tally seen = std::move(test.earlier);
      const std::size_t judged = seen.size();
      for (const Tally& tally : own) {
        merge_into(seen, tally);
      }
      if (const auto witness = judge(test.scenario, seen, judged)) {
        found(*witness);
      } else if (auto rerun = source_.rerun(std::move(test), own, std::move(seen))) {
        reruns.push_back(std::move(*rerun));
      }
    }
  }

  void count_control(const RaceTest& test, const Tally& tally) {
    const std::uint64_t catches = catches_in(test.scenario, tally);
    *test.catches += catches;
    evidence_.totals.control_catches += catches;
    evidence_.totals.control_rounds += batch_size_.rounds(test);
    if (control_for(test.scenario) == Control::lost_update) {
      evidence_.lost_update_catches += catches;
      evidence_.lost_update_rounds += batch_size_.rounds(test);
    }
  }

  std::vector<Trial> trials_of(const std::vector<RaceTest>& tests) {
    std::vector<Trial> trials;
    for (const RaceTest& test : tests) {
      for (const std::uint64_t timing : test.timings) {
        trials.push_back({&test.scenario, std::nullopt, batch_size_.rounds(test), timing});
        count_trial(evidence_.totals, trials.back());
      }
      if (test.catches != nullptr) {
        trials.back().for_evidence = true;
        trials.push_back(trials.back());
        trials.back().control = control_for(test.scenario);
      }
    }
    return trials;
  }

  void found(Witness witness) {
    const EntrySet entry_set = entries_in(witness.scenario);
    if (pair_table_.settles(entry_set) ||
        (pair_table_.tolerates_any(entry_set) && is_wrong_in_turn(executor_, witness.scenario))) {
      return;
    }
    emit_(witness);
    // A race of two calls is as small as a race can be, so one with plain values is enough for its
    // finding.
    if (witness.scenario.steps.size() > 2 || !shrunk_ids_.contains(finding_id(entries_, witness))) {
      witness = shrink_witness(executor_, witness, rng_, deadline_);
      note_shrunk(witness);
      emit_(Shrunk{witness});
    }
    pair_table_.record(witness);
  }

  void note_shrunk(const Witness& witness) {
    if (witness.shrunk && witness.scenario.steps.size() <= 2) {
      shrunk_ids_.insert(finding_id(entries_, witness));
    }
  }

  void report(bool last = false) {
    reported_ = stopwatch_.elapsed();
    // Groups run side by side, so only the first counts the time.
    evidence_.totals.seconds = plan_.group.index == 0 ? reported_.count() : 0;
    evidence_.most_threads = static_cast<std::uint64_t>(std::min(platform_.threads, max_threads));
    emit_(Evidence{.stress = evidence_});
    emit_(pair_table_.evidence(last));
  }

  Executor& executor_;
  const Entries& entries_;
  const Plan& plan_;
  const Emit& emit_;
  Platform platform_;
  PairTable pair_table_;
  Rng rng_;
  BatchSize batch_size_;
  Deadline deadline_;
  RaceTestSource source_;
  /// They join the next batch of their kind.
  std::vector<RaceTest> pair_reruns_, mix_reruns_;
  Stopwatch stopwatch_;
  Seconds reported_{};
  /// What the executor took for the last batch.
  Seconds racing_{};
  StressEvidence evidence_;
  std::set<std::string> shrunk_ids_;
  /// Whether random mixes follow each batch of pairs.
  bool mixing_ = false;
};

}  // namespace

void run_stress(Executor& executor, const Plan& plan, const Emit& emit) {
  StressSearch(executor, plan, emit).run();
}

}  // namespace atomverify
