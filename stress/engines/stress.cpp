#include "engines/stress.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engines/judging.hpp"
#include "engines/pair_ledger.hpp"
#include "findings/finding.hpp"
#include "generators/scenarios.hpp"

namespace atomverify {
namespace {

/// One scenario of a batch.
struct Bout {
  Scenario scenario;
  /// Trials of the subject, each with its own timing.
  int trials = 0;
  /// Where the control's catches go. Null if no control runs.
  std::uint64_t* catches = nullptr;
};

constexpr std::uint32_t rounds_per_trial = 256;

/// Every pair gets these visits, by the order of the lattice, before anything else is tried.
constexpr std::uint32_t opening_visits = 2;

class StressSearch {
 public:
  StressSearch(Executor& executor, const Plan& plan, const Emit& emit)
      : executor_(executor),
        entries_(executor.entries()),
        plan_(plan),
        emit_(emit),
        platform_(executor.platform()),
        ledger_(entries_, plan),
        dice_(plan.seed) {
    for (const Defect& defect : plan.known) {
      note_shrunk(defect);
    }
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const auto is_open = [](const PairAccount& account) {
      return !account.set_aside && (account.own || !account.has_evidence());
    };
    const auto is_awaited = [&](const PairAccount& each) { return ledger_.is_awaited(each); };
    const Seconds overtime = platform_.parallel ? plan_.budget + plan_.patience : plan_.budget;

    visit_pairs(is_open, opening_visits, plan_.budget);
    while (stopwatch_.elapsed() < plan_.budget && visit_pairs(is_open, 1, plan_.budget)) {
      mixing_ = true;
    }
    mixing_ = false;
    while (stopwatch_.elapsed() < overtime && visit_pairs(is_awaited, 1, overtime)) {
    }
    report(true);
  }

 private:
  /// Returns whether any pair was wanted.
  template <class Wanted>
  bool visit_pairs(Wanted wanted, std::uint32_t visits, Seconds deadline) {
    bool any = false;
    std::vector<Bout> bouts;
    for (PairAccount& account : ledger_.accounts()) {
      if (!wanted(account) || ledger_.settles(cast_of(account.pair))) {
        continue;
      }
      any = true;
      for (std::uint32_t visit = 0; visit < visits; ++visit) {
        add_pair_bout(account, bouts);
      }
      if (bouts.size() >= platform_.scenarios_per_batch) {
        run_batch(std::exchange(bouts, {}));
        if (stopwatch_.elapsed() >= deadline) {
          break;
        }
      }
    }
    run_batch(bouts);
    ledger_.refresh();
    return any;
  }

  void add_pair_bout(PairAccount& account, std::vector<Bout>& bouts) {
    constexpr int settled_trials = 12;
    const std::uint32_t visit = account.visits++;
    const int size = visit < opening_visits ? 0 : rc::kNominalSize;
    if (!account.has_evidence() && platform_.parallel) {
      const std::size_t side =
          visit < opening_visits ? visit % 2 : (account.catches[0] > account.catches[1] ? 1 : 0);
      add_bout(duel_scenarios(entries_, account.pair, static_cast<Suspect>(side)), size,
               {.scenario = {}, .trials = 2, .catches = &account.catches.at(side)}, bouts);
    } else if (!dice_.one_in(3)) {
      add_bout(volley_scenarios(entries_, account.pair), size,
               {.scenario = {}, .trials = settled_trials}, bouts);
    } else {
      const auto side = static_cast<std::size_t>(dice_.below(2));
      add_bout(duel_scenarios(entries_, account.pair, static_cast<Suspect>(side)), size,
               {.scenario = {},
                .trials = settled_trials,
                .catches = platform_.parallel ? &account.catches.at(side) : nullptr},
               bouts);
    }
  }

  void add_bout(const rc::Gen<Scenario>& generator, int size, Bout bout, std::vector<Bout>& bouts) {
    // Without a scenario the pair gets no evidence from this visit; the verdict says if none comes.
    std::optional<Scenario> scenario = draw(generator, dice_, size);
    if (!scenario) {
      return;
    }
    bout.scenario = std::move(*scenario);
    if (platform_.is_device() && bout.catches == nullptr && dice_.one_in(3)) {
      for (Step& step : bout.scenario.steps) {
        step = dice_.one_in(4) ? step : with_result_unused(step);
      }
    }
    bouts.push_back(std::move(bout));
  }

  /// Entries that may all meet under the case of a random pair, and have not failed together.
  Cast draw_cast() {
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

  std::vector<Bout> draw_mixes(std::size_t count) {
    constexpr int trials = 8;
    const int threads = dice_.between(2, std::clamp(platform_.threads, 2, max_threads));
    std::vector<Bout> bouts;
    for (std::size_t i = 0; i < count; ++i) {
      if (Cast cast = draw_cast(); !ledger_.settles(cast)) {
        add_bout(mixed_scenarios(entries_, std::move(cast), threads), rc::kNominalSize,
                 {.scenario = {}, .trials = trials}, bouts);
      }
    }
    return bouts;
  }

  void run_batch(const std::vector<Bout>& bouts) {
    race(bouts);
    if (mixing_) {
      race(draw_mixes((bouts.size() + 1) / 2));
    }
    constexpr Seconds report_interval{0.2};
    if (stopwatch_.elapsed() - Seconds(totals_.seconds) > report_interval) {
      report();
    }
  }

  void race(const std::vector<Bout>& bouts) {
    std::vector<Trial> trials;
    for (const Bout& bout : bouts) {
      for (int i = 0; i < bout.trials; ++i) {
        trials.push_back({&bout.scenario, std::nullopt, rounds_per_trial, dice_.word()});
        count_trial(totals_, trials.back());
      }
      if (bout.catches != nullptr) {
        trials.back().for_evidence = true;
        trials.push_back(trials.back());
        trials.back().control = control_for(bout.scenario);
      }
    }
    totals_.scenarios += bouts.size();

    const std::vector<Tally> tallies = executor_.race(trials);
    auto next = tallies.begin();
    for (const Bout& bout : bouts) {
      Tally merged;
      for (int i = 0; i < bout.trials; ++i) {
        merge_into(merged, *next++);
      }
      if (bout.catches != nullptr) {
        const std::uint64_t catches = catches_in(bout.scenario, *next++);
        *bout.catches += catches;
        totals_.control_catches += catches;
        totals_.control_rounds += rounds_per_trial;
      }
      if (const auto defect = judge(bout.scenario, merged)) {
        found(*defect);
      }
    }
  }

  void found(Defect defect) {
    const Cast cast = cast_of(defect.scenario);
    if (ledger_.settles(cast) ||
        (ledger_.tolerates_any(cast) && is_wrong_in_turn(executor_, defect.scenario))) {
      return;
    }
    emit_(defect);
    // A duel is as small as a race can be, so one with plain values is enough for its finding.
    if (defect.scenario.steps.size() > 2 || !shrunk_ids_.contains(finding_id(entries_, defect))) {
      defect = shrink_defect(executor_, defect, dice_);
      note_shrunk(defect);
      emit_(Shrunk{defect});
    }
    ledger_.record(defect);
  }

  void note_shrunk(const Defect& defect) {
    if (defect.shrunk && defect.scenario.steps.size() <= 2) {
      shrunk_ids_.insert(finding_id(entries_, defect));
    }
  }

  void report(bool last = false) {
    totals_.seconds = stopwatch_.elapsed().count();
    emit_(StressEvidence{ledger_.evidence(last), totals_});
  }

  Executor& executor_;
  const Entries& entries_;
  const Plan& plan_;
  const Emit& emit_;
  Platform platform_;
  PairLedger ledger_;
  Dice dice_;
  Stopwatch stopwatch_;
  RaceTotals totals_;
  std::set<std::string> shrunk_ids_;
  /// Whether random mixes follow each batch of pairs.
  bool mixing_ = false;
};

}  // namespace

void run_stress(Executor& executor, const Plan& plan, const Emit& emit) {
  StressSearch(executor, plan, emit).run();
}

}  // namespace atomverify
