#include "engines/claims.hpp"

#include <map>
#include <numeric>

#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "explore/explorer.hpp"
#include "orders/shapes.hpp"

namespace atomverify {
namespace {

using Standing = Shapes::Standing;

/// The entries that earlier jobs have left fit to be tested, and how their tests are made.
class ClaimTests {
 public:
  ClaimTests(Executor& executor, const Plan& plan)
      : entries(executor.entries()),
        shapes(shapes_among(executor, plan, entries, plan.selected)),
        executor_(executor),
        plan_(plan),
        faults_(known_faults(entries, plan)) {
    for (const EntryIndex entry : plan.selected) {
      if (faults_.settles({entry})) {
        shapes.lower(entry, Standing::absent);
      } else {
        warm_up(executor, entry);
      }
    }
    for (const Witness& witness : plan.known) {
      if (witness.kind == FindingKind::weak_order) {
        convict(witness);
      }
    }
  }

  static Shapes shapes_among(const Executor& executor, const Plan& plan, const Entries& entries,
                             std::span<const EntryIndex> partners) {
    return {entries, partners, executor.platform().threads, plan.target.backend->follows_ptx()};
  }

  const Entries& entries;
  Shapes shapes;

  /// The shard's entries, each with the obstacle to all of its tests if there is one.
  [[nodiscard]] std::vector<ClaimEvidence> blank_evidence() const {
    std::vector<ClaimEvidence> all;
    for (const EntryIndex entry : plan_.selected) {
      if (plan_.shard.owns({entry, entry})) {
        all.push_back(
            {.entry = entry,
             .obstacle =
                 !shapes.has_room_for(entry)
                     ? "orders are tested only on types of 1, 2, 4 or 8 bytes, without padding"
                 : is_out(entry) ? "it was left out for a finding"
                                 : ""});
      }
    }
    return all;
  }

  [[nodiscard]] bool is_out(EntryIndex entry) const {
    return shapes.standing_of(entry) == Standing::absent || !shapes.has_room_for(entry);
  }

  [[nodiscard]] bool can_run(const LitmusTest& test) const {
    const EntrySet entry_set = entries_in(test.scenario);
    return !faults_.settles(entry_set) && executor_.obstacle_in(test.scenario).empty() &&
           std::ranges::none_of(entry_set, [&](EntryIndex each) { return is_out(each); });
  }

  /// If a required guarantee has none, the evidence is told why.
  std::vector<LitmusTest> tests_of(Guarantee guarantee, ClaimEvidence& evidence) const {
    std::vector<LitmusTest> tests = shapes.tests_of(evidence.entry, guarantee);
    std::erase_if(tests, [&](const LitmusTest& test) { return !can_run(test); });
    if (tests.empty() && required_of(entries[evidence.entry]).contains(guarantee)) {
      EntrySet all(entries.size());
      std::iota(all.begin(), all.end(), 0);
      if (shapes_among(executor_, plan_, entries, all)
              .tests_of(evidence.entry, guarantee)
              .empty()) {
        evidence.unpaired.insert(guarantee);
      } else {
        evidence.obstacle = "what it can be paired with was left out, or has a finding";
      }
    }
    return tests;
  }

  /// A witness for each entry of a failed test of `tested` that `fails` in isolation too. If none
  /// does, there is one against all that could be to blame.
  std::vector<Witness> blame(const Witness& failure, const LitmusTest& test, EntryIndex tested,
                             const std::function<bool(const Scenario&)>& fails) {
    std::vector<Witness> witnesses;
    const auto accuse = [&](const EntrySet& blamed, std::optional<Guarantee> lacking) {
      Witness& witness = witnesses.emplace_back(failure);
      Litmus& litmus = witness.scenario.litmus.emplace(test.scenario.litmus.value());
      litmus.blamed = blamed;
      litmus.lacking = lacking;
      witness.shrunk = true;
    };
    std::set<EntryIndex> suspects;
    bool all_cleared = true;
    for (const auto& [entry, guarantee] : test.relies_on) {
      if (guarantee != Guarantee::relay) {
        suspects.insert(entry);
      }
    }
    for (const auto& [entry, guarantee] : test.relies_on) {
      const std::vector<LitmusTest> alone = shapes.isolating(entry, guarantee);
      if (fails && std::ranges::any_of(alone, fails, &LitmusTest::scenario)) {
        accuse({entry}, guarantee);
      }
      all_cleared = all_cleared && fails && (!alone.empty() || guarantee == Guarantee::relay);
    }
    if (witnesses.empty() && all_cleared && test.relies_on.contains({tested, Guarantee::relay})) {
      accuse({tested}, Guarantee::relay);
    } else if (witnesses.empty()) {
      accuse({suspects.begin(), suspects.end()}, std::nullopt);
    }
    std::ranges::for_each(witnesses, [&](const Witness& each) { convict(each); });
    return witnesses;
  }

 private:
  void convict(const Witness& witness) {
    for (const EntryIndex entry : blamed_in(witness)) {
      shapes.lower(entry, Standing::absent);
    }
  }

  Executor& executor_;
  const Plan& plan_;
  FaultIndex faults_;
};

class ClaimExploration {
 public:
  ClaimExploration(Executor& executor, const Plan& plan, const Emit& emit)
      : executor_(executor),
        explorer_(explorer_of(executor)),
        plan_(plan),
        emit_(emit),
        tests_(executor, plan),
        deadline_(plan.time_left) {}

  /// Gives `examine` the evidence of each entry that can be tested, and emits it.
  void run(void (ClaimExploration::*examine)(ClaimEvidence&)) {
    explorer_.host([&] {
      for (const EntryIndex entry : plan_.selected) {
        if (!tests_.is_out(entry)) {
          look_at(entry);
        }
      }
      for (ClaimEvidence& evidence : tests_.blank_evidence()) {
        if (!tests_.is_out(evidence.entry)) {
          (this->*examine)(evidence);
        }
        if (unseen_.contains(evidence.entry)) {
          evidence.held.clear();
          evidence.obstacle = unseen_.at(evidence.entry);
        }
        emit_(evidence);
      }
    });
  }

  void test_claim(ClaimEvidence& evidence) {
    const Entry& entry = tests_.entries[evidence.entry];
    for (const Guarantee guarantee : guarantees_of(entry, entry.order)) {
      // After a partner has been blamed, there are other tests.
      while (!tests_.is_out(evidence.entry) && !test_guarantee(guarantee, evidence)) {
      }
    }
    if (tests_.is_out(evidence.entry)) {
      evidence.held.clear();
      evidence.obstacle = "one of its tests failed, but in a way that proves nothing";
    }
  }

  void probe(ClaimEvidence& evidence) {
    const Entry& entry = tests_.entries[evidence.entry];
    for (const Guarantee guarantee : guarantees_of(entry, MemoryOrder::seq_cst)) {
      const std::vector<LitmusTest> alone = tests_.shapes.isolating(evidence.entry, guarantee);
      if (alone.empty()) {
        evidence.unpaired.insert(guarantee);
      } else if (all_hold(alone, evidence) ||
                 (guarantee == Guarantee::seq_cst && is_sc_among_its_own(evidence))) {
        evidence.held.insert(guarantee);
      }
    }
  }

 private:
  Exploration explore(const Scenario& scenario) {
    return explorer_.explore(scenario, place_++ % explorer_.places(), deadline_);
  }

  /// Finds out whether a fault in the entry's order could show.
  void look_at(EntryIndex entry) {
    const std::optional<LitmusTest> control = tests_.shapes.control_around(entry);
    std::string why = "no test could be made for its operands";
    if (plan_.target.memory_model == MemoryModel::sc) {
      why = "under --memory-model sc no read is stale";
    } else if (control && executor_.obstacle_in(control->scenario).empty()) {
      const Scenario solo{control->scenario.initial, {control->scenario.steps.at(1)}};
      const Exploration found = explore(control->scenario);
      const auto gap = found.not_covered || tests_.entries[entry].is_fence()
                           ? found.not_covered
                           : explorer_.find_blind_spot({&solo, 1}, deadline_);
      if (found.candidate && !gap) {
        return;
      }
      why = gap             ? gap->why
            : found.warning ? "its order may come from a volatile access, a compiler barrier or "
                              "prebuilt code"
                            : "exploration cannot see which order assembly has";
    }
    unseen_[entry] = why;
    tests_.shapes.lower(entry, Standing::unseen);
  }

  [[nodiscard]] bool is_seen(const LitmusTest& test) const {
    return std::ranges::none_of(entries_in(test.scenario),
                                [&](EntryIndex each) { return unseen_.contains(each); });
  }

  /// Returns false if an entry was blamed.
  bool test_guarantee(Guarantee guarantee, ClaimEvidence& evidence) {
    bool held = false;
    std::string obstacle;
    for (const LitmusTest& test : tests_.tests_of(guarantee, evidence)) {
      const Exploration found = explore(test.scenario);
      ++evidence.tests;
      if (const auto& failure = found.candidate ? found.candidate : found.warning) {
        report(explorer_.with_fewest_switches(*failure, deadline_), !found.candidate, test,
               evidence.entry);
        return false;
      }
      held = held || (found.exhausted && is_seen(test) && test.can_be_explored());
      obstacle = found.not_covered ? found.not_covered->why
                 : !is_seen(test)  ? "exploration cannot see what it is paired with"
                 : found.exhausted ? "exploration needs a seq_cst load of its type"
                                   : "its tests were not explored to the end";
    }
    if (held) {
      evidence.held.insert(guarantee);
    } else if (!obstacle.empty()) {
      evidence.obstacle = obstacle;
    }
    return true;
  }

  void report(const Witness& failure, bool is_warning, const LitmusTest& test, EntryIndex tested) {
    if (failure.kind != FindingKind::weak_order) {
      emit_(Candidate{failure});
      tests_.shapes.lower(tested, Standing::absent);
      return;
    }
    const auto fails = [&](const Scenario& alone) {
      const Exploration again = explore(alone);
      return again.candidate || (is_warning && again.warning);
    };
    for (const Witness& witness : tests_.blame(failure, test, tested, fails)) {
      emit_(Candidate{witness});
    }
  }

  bool all_hold(const std::vector<LitmusTest>& tests, ClaimEvidence& evidence) {
    return std::ranges::all_of(tests, [&](const LitmusTest& test) {
      ++evidence.tests;
      const Exploration found = explore(test.scenario);
      if (!found.candidate && !found.exhausted) {
        unseen_.emplace(evidence.entry, found.not_covered
                                            ? found.not_covered->why
                                            : "its tests were not explored to the end");
      }
      return found.exhausted && !found.warning && test.can_be_explored() && is_seen(test);
    });
  }

  /// Calls under a lock are seq_cst with each other, though not with the bystander's accesses.
  bool is_sc_among_its_own(ClaimEvidence& evidence) {
    Entries assumed = tests_.entries;
    for (Entry& entry : assumed) {
      entry.order = MemoryOrder::seq_cst;
    }
    EntrySet partners = plan_.selected;
    std::erase_if(partners, [&](EntryIndex each) { return tests_.is_out(each); });
    const std::vector<LitmusTest> tests =
        ClaimTests::shapes_among(executor_, plan_, assumed, partners)
            .tests_of(evidence.entry, Guarantee::seq_cst);
    return !tests.empty() && all_hold(tests, evidence);
  }

  Executor& executor_;
  Explorer& explorer_;
  const Plan& plan_;
  const Emit& emit_;
  ClaimTests tests_;
  Deadline deadline_;
  int place_ = 0;
  /// Why a pass of the entry's tests would say nothing.
  std::map<EntryIndex, std::string> unseen_;
};

/// Beside the tests of each shape its control runs, for as many rounds as each of them. A pass
/// counts only for the shapes in which this machine was caught reordering.
class ClaimRaces {
 public:
  ClaimRaces(Executor& executor, const Plan& plan, const Emit& emit)
      : executor_(executor),
        plan_(plan),
        emit_(emit),
        tests_(executor, plan),
        evidence_(tests_.blank_evidence()),
        rng_(plan.seed) {
    for (ClaimEvidence& evidence : evidence_) {
      const Entry& entry = tests_.entries[evidence.entry];
      for (const Guarantee guarantee :
           tests_.is_out(evidence.entry) ? Guarantees{} : guarantees_of(entry, entry.order)) {
        for (LitmusTest& test : tests_.tests_of(guarantee, evidence)) {
          const Shape shape = test.scenario.litmus.value().shape;
          groups_[shape].races.push_back({std::move(test), &evidence, guarantee});
        }
      }
    }
  }

  void run() {
    const Stopwatch stopwatch;
    for (std::uint64_t pass = 0; !groups_.empty() && (pass == 0 || has_time(stopwatch)); ++pass) {
      for (auto& [shape, group] : groups_) {
        // Most of the time goes to the shapes that can show.
        if (group.catches > 0 || pass % 4 == 0 || shape == Shape::store_buffering) {
          race(shape, group);
        }
      }
    }
    for (const auto& [shape, group] : groups_) {
      for (const Race& each : group.races) {
        credit(each, group);
      }
    }
    std::ranges::for_each(evidence_, emit_);
  }

 private:
  struct Race {
    LitmusTest test;
    ClaimEvidence* evidence;
    Guarantee guarantee;
    Tally tally;
  };

  struct Group {
    std::vector<Race> races;
    std::uint64_t catches = 0;
  };

  /// Every CPU buffers its stores, so there a busy machine is worth a short wait.
  [[nodiscard]] bool has_time(const Stopwatch& stopwatch) const {
    const auto buffering = groups_.find(Shape::store_buffering);
    const bool waits = buffering != groups_.end() && executor_.platform().parallel &&
                       buffering->second.catches < 4 * required_catches;
    return stopwatch.elapsed() <
           plan_.budget + (waits ? std::min(plan_.patience, Seconds(2)) : Seconds{});
  }

  void race(Shape shape, Group& group) {
    constexpr std::uint32_t rounds = 512;
    const Scenario control = control_of(shape);
    // In half of the passes, a device places the threads farthest apart.
    const Trial pattern{&control, std::nullopt, rounds, rng_.word(), rng_.one_in(2)};
    std::vector<Race*> open;
    for (Race& each : group.races) {
      open.insert(open.end(), tests_.can_run(each.test) ? 1 : 0, &each);
    }
    group.catches += catches_in(control, executor_.race({&pattern, 1}).front());
    const std::size_t batch = executor_.platform().scenarios_per_batch;
    for (std::size_t first = 0; first < open.size(); first += batch) {
      std::vector<Trial> trials(std::min(batch, open.size() - first), pattern);
      for (std::size_t i = 0; i < trials.size(); ++i) {
        trials[i].scenario = &open[first + i]->test.scenario;
      }
      for (std::size_t i = first; const Tally& tally : executor_.race(trials)) {
        take(*open[i++], tally);
      }
    }
  }

  void take(Race& race, const Tally& more) {
    const std::size_t judged = race.tally.size();
    merge_into(race.tally, more);
    const std::optional<Witness> failure = judge(race.test.scenario, race.tally, judged);
    if (!failure || !tests_.can_run(race.test)) {
      return;
    }
    const Deadline deadline(plan_.time_left / 4);
    std::function<bool(const Scenario&)> fails = [&](const Scenario& alone) {
      return provoke(executor_, alone, rounds_to_retry(*failure), rng_, deadline).has_value();
    };
    // A kernel holds no fence of ours, so nothing can be isolated on a device.
    if (executor_.platform().is_device()) {
      fails = nullptr;
    }
    std::ranges::for_each(tests_.blame(*failure, race.test, race.evidence->entry, fails), emit_);
  }

  void credit(const Race& race, const Group& group) const {
    ClaimEvidence& evidence = *race.evidence;
    ++evidence.tests;
    if (!tests_.can_run(race.test)) {
      evidence.obstacle = "what it can be paired with has a finding";
    } else if (group.catches >= required_catches) {
      evidence.held.insert(race.guarantee);
    } else {
      evidence.obstacle = "in races this machine did not reorder even relaxed accesses that way";
    }
  }

  Executor& executor_;
  const Plan& plan_;
  const Emit& emit_;
  ClaimTests tests_;
  std::vector<ClaimEvidence> evidence_;
  std::map<Shape, Group> groups_;
  Rng rng_;
};

}  // namespace

void explore_claims(Executor& executor, const Plan& plan, const Emit& emit) {
  ClaimExploration(executor, plan, emit).run(&ClaimExploration::test_claim);
}

void race_claims(Executor& executor, const Plan& plan, const Emit& emit) {
  ClaimRaces(executor, plan, emit).run();
}

void probe_orders(Executor& executor, const Plan& plan, const Emit& emit) {
  ClaimExploration(executor, plan, emit).run(&ClaimExploration::probe);
}

}  // namespace atomverify
