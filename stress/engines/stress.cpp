#include "engines/stress.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "engines/bouts.hpp"
#include "engines/judging.hpp"
#include "engines/pair_ledger.hpp"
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
        ledger_(entries_, plan),
        dice_(plan.seed),
        source_(executor, plan, ledger_, dice_) {
    for (const Defect& defect : plan.known) {
      note_shrunk(defect);
    }
  }

  void run() {
    warm_up(executor_, plan_);
    stopwatch_ = {};
    const OpenCases& cases = ledger_.open_cases();
    const auto lacks_evidence = [](const PairAccount& each) { return each.lacks_evidence(); };
    const auto is_awaited = [&](const PairAccount& each) {
      return each.lacks_evidence() && cases.need(each.pair);
    };
    const auto is_open = [](const PairAccount& each) {
      return (each.in_shard && !each.set_aside) || each.lacks_evidence();
    };

    // In the order of the lattice, so that a simple fault explains the pairs that it spoils.
    visit_pairs(pairs_where(lacks_evidence), opening_visits, plan_.budget);
    if (platform_.parallel) {
      keep_visiting(lacks_evidence, [&] { return plan_.budget / 2; });
    }
    mixing_ = true;
    keep_visiting(is_open, [&] { return cases.budget(); });
    mixing_ = false;
    if (platform_.parallel) {
      keep_visiting(is_awaited, [&] { return plan_.budget + plan_.patience; });
    }
    report(true);
  }

 private:
  using Wanted = std::function<bool(const PairAccount&)>;

  std::vector<PairAccount*> pairs_where(const Wanted& wanted) {
    ledger_.refresh();
    std::vector<PairAccount*> pairs;
    for (PairAccount& account : ledger_.accounts()) {
      if (wanted(account)) {
        pairs.push_back(&account);
      }
    }
    return pairs;
  }

  /// The pairs with the least evidence go first, since the time may end before the last.
  void keep_visiting(const Wanted& wanted, const std::function<Seconds()>& deadline) {
    while (stopwatch_.elapsed() < deadline()) {
      std::vector<PairAccount*> pairs = pairs_where(wanted);
      if (pairs.empty()) {
        return;
      }
      std::ranges::shuffle(pairs, std::minstd_rand(static_cast<std::uint32_t>(dice_.word())));
      std::ranges::stable_sort(
          pairs, {}, [](const PairAccount* each) { return std::ranges::min(each->catches); });
      visit_pairs(pairs, 1, deadline());
    }
  }

  void visit_pairs(const std::vector<PairAccount*>& pairs, std::uint32_t visits, Seconds deadline) {
    std::vector<Bout> bouts;
    for (PairAccount* account : pairs) {
      for (std::uint32_t visit = 0; visit < visits && !ledger_.settles(cast_of(account->pair));
           ++visit) {
        if (auto bout = source_.visit(*account)) {
          bouts.push_back(std::move(*bout));
        }
      }
      if (bouts.size() >= platform_.scenarios_per_batch) {
        run_batch(std::exchange(bouts, {}));
        if (stopwatch_.elapsed() >= deadline) {
          return;
        }
      }
    }
    run_batch(std::move(bouts));
  }

  void run_batch(std::vector<Bout> bouts) {
    const std::size_t mixes = (bouts.size() + 1) / 2;
    race(std::move(bouts), pair_encores_);
    if (mixing_) {
      race(source_.mixes(mixes), mix_encores_);
    }
    constexpr Seconds report_interval{0.2};
    if (stopwatch_.elapsed() - Seconds(totals_.seconds) > report_interval) {
      report();
    }
  }

  /// Also races `encores`, and leaves the next ones there.
  void race(std::vector<Bout> bouts, std::vector<Bout>& encores) {
    totals_.scenarios += bouts.size();
    for (Bout& bout : std::exchange(encores, {})) {
      if (!ledger_.settles(cast_of(bout.scenario))) {
        bouts.push_back(std::move(bout));
      }
    }
    const std::vector<Tally> tallies = executor_.race(trials_of(bouts));
    auto next = tallies.begin();
    for (Bout& bout : bouts) {
      const std::span own(next, bout.timings.size());
      next += std::ssize(own);
      if (bout.catches != nullptr) {
        count_control(bout, *next++);
      }
      Tally seen = std::move(bout.earlier);
      const std::size_t judged = seen.size();
      for (const Tally& tally : own) {
        merge_into(seen, tally);
      }
      if (const auto defect = judge(bout.scenario, seen, judged)) {
        found(*defect);
      } else if (auto encore = source_.encore(std::move(bout), own, std::move(seen))) {
        encores.push_back(std::move(*encore));
      }
    }
  }

  void count_control(const Bout& bout, const Tally& tally) {
    const std::uint64_t catches = catches_in(bout.scenario, tally);
    *bout.catches += catches;
    totals_.control_catches += catches;
    totals_.control_rounds += bout.rounds();
    if (control_for(bout.scenario) == Control::lost_update) {
      totals_.lost_update_catches += catches;
      totals_.lost_update_rounds += bout.rounds();
    }
  }

  std::vector<Trial> trials_of(const std::vector<Bout>& bouts) {
    std::vector<Trial> trials;
    for (const Bout& bout : bouts) {
      for (const std::uint64_t timing : bout.timings) {
        trials.push_back({&bout.scenario, std::nullopt, bout.rounds(), timing});
        count_trial(totals_, trials.back());
      }
      if (bout.catches != nullptr) {
        trials.back().for_evidence = true;
        trials.push_back(trials.back());
        trials.back().control = control_for(bout.scenario);
      }
    }
    return trials;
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
  BoutSource source_;
  /// They join the next batch of their kind.
  std::vector<Bout> pair_encores_, mix_encores_;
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
