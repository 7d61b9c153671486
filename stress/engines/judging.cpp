#include "engines/judging.hpp"

#include <algorithm>

#include "engines/pair_table.hpp"
#include "generators/scenarios.hpp"
#include "generators/shrinking.hpp"
#include "oracle/oracle.hpp"
#include "orders/judge.hpp"
#include "probe/policy.hpp"

namespace atomverify {

std::uint64_t rounds_to_retry(const Witness& witness) {
  constexpr std::uint64_t margin = 200;
  return std::clamp<std::uint64_t>(margin * witness.rounds / witness.seen, 1 << 14, 1 << 19);
}

Explorer& explorer_of(Executor& executor) {
  Explorer* explorer = executor.explorer();
  if (explorer == nullptr) {
    throw std::logic_error("this backend cannot be explored");
  }
  return *explorer;
}

std::optional<Witness> judge(const Scenario& scenario, const Tally& tally, std::size_t judged) {
  const CountedOutcome* commonest = nullptr;
  std::uint64_t seen = 0;
  std::uint64_t rounds = 0;
  for (const CountedOutcome& each : tally) {
    rounds += each.count;
    if (&each >= tally.data() + judged && !is_permitted(scenario, each.outcome)) {
      seen += each.count;
      if (commonest == nullptr || each.count > commonest->count) {
        commonest = &each;
      }
    }
  }
  if (commonest == nullptr) {
    return std::nullopt;
  }
  return Witness{.kind = kind_of(scenario, commonest->outcome),
                 .scenario = scenario,
                 .outcome = commonest->outcome,
                 .seen = seen,
                 .rounds = rounds};
}

std::uint64_t catches_in(const Scenario& scenario, const Tally& tally) {
  const std::optional<Witness> caught = judge(scenario, tally);
  return caught && caught->seen > 1 ? caught->seen : 0;
}

void count_trial(RaceTotals& totals, const Trial& trial) {
  const auto by_subject = std::ranges::count_if(
      trial.scenario->steps, [](const Step& step) { return step.entry != bystander; });
  totals.rounds += trial.rounds;
  totals.operations += trial.rounds * static_cast<std::uint64_t>(by_subject);
}

void warm_up(Executor& executor, EntryIndex entry) {
  Step step = step_of(executor.entries(), entry, 0, 0);
  const int operands = operand_count(step.operation);
  const Bits one = number_as(step.type, 1);
  step.operands = {operands >= 1 ? one : 0, operands == 2 ? number_as(step.type, 2) : 0};
  Scenario scenario{one, {step}};
  if (Rng rng(1); step.custom != nullptr) {
    scenario = solo_scenarios(executor.entries(), entry)(rng.split(), 0).value();
  }
  executor.run_alone({&scenario, 1}, Pace::warm_up);
}

void warm_up(Executor& executor, const Plan& plan) {
  const FaultIndex unsafe = unsafe_entry_sets(executor.entries(), plan);
  EntrySet all = plan.entries;
  std::ranges::copy_if(plan.selected, std::back_inserter(all),
                       [&](EntryIndex each) { return executor.entries()[each].further_order; });
  for (const EntryIndex entry : all) {
    if (!unsafe.settles({entry})) {
      warm_up(executor, entry);
    }
  }
}

bool drop_unrunnable(const Executor& executor, std::vector<Scenario>& scenarios, const Emit& emit) {
  std::set<Unexercised> dropped;
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    const std::string_view obstacle = executor.obstacle_in(scenario);
    if (!obstacle.empty()) {
      const Entry& entry = executor.entries().at(entries_in(scenario).front());
      dropped.insert({std::string(obstacle), entry.file, entry.line});
    }
    return !obstacle.empty();
  });
  std::ranges::for_each(dropped, emit);
  return !dropped.empty();
}

std::optional<Witness> check_alone(Executor& executor, std::span<const Scenario> scenarios) {
  std::vector<Outcome> outcomes;
  try {
    outcomes = executor.run_alone(scenarios, Pace::warmed);
  } catch (const Misbehaviour& misbehaviour) {
    return misbehaviour.witness;
  }
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    if (!has_serial_order(scenarios[i], outcomes[i])) {
      return Witness{.kind = kind_of(scenarios[i], outcomes[i]),
                     .scenario = scenarios[i],
                     .outcome = outcomes[i]};
    }
  }
  return std::nullopt;
}

bool is_wrong_in_turn(Executor& executor, const Scenario& scenario) {
  constexpr std::size_t most_orders = 128;
  std::vector<Scenario> orders;
  for (const SerialRun& run : serial_runs(scenario, most_orders)) {
    orders.push_back({scenario.initial, {}});
    for (const std::size_t index : run.order) {
      orders.back().steps.emplace_back(scenario.steps[index]).thread = 0;
    }
  }
  return check_alone(executor, orders).has_value();
}

std::optional<Witness> check_weak_cas_succeeds(Executor& executor, const Scenario& scenario) {
  const std::vector<Scenario> repeats(weak_cas_attempts, scenario);
  const std::vector<Outcome> outcomes = executor.run_alone(repeats, Pace::warmed);
  if (std::ranges::any_of(outcomes,
                          [&](const Outcome& each) { return each.final != scenario.initial; })) {
    return std::nullopt;
  }
  return Witness{.kind = FindingKind::never_succeeds,
                 .scenario = scenario,
                 .outcome = outcomes.front(),
                 .seen = weak_cas_attempts,
                 .rounds = weak_cas_attempts,
                 .shrunk = true};
}

std::optional<Witness> provoke(Executor& executor, const Scenario& scenario, std::uint64_t rounds,
                               Rng& rng, const Deadline& deadline) {
  constexpr std::uint32_t rounds_per_trial = 256;
  std::vector<Trial> trials;
  Tally tally;
  for (std::uint64_t done = 0; done < rounds && !deadline.passed();
       done += trials.size() * rounds_per_trial) {
    // Few at first, in case the subject is slow.
    trials.resize(std::clamp<std::size_t>(4 * trials.size(), 1, 16));
    for (Trial& trial : trials) {
      trial = {&scenario, std::nullopt, rounds_per_trial, rng.word()};
    }
    for (const Tally& part : executor.race(trials)) {
      merge_into(tally, part);
    }
    if (auto witness = judge(scenario, tally)) {
      return witness;
    }
  }
  return std::nullopt;
}

Witness shrink_witness(Executor& executor, const Witness& witness, Rng& rng,
                       const Deadline& deadline) {
  const bool deterministic = witness.scenario.threads() == 1 && witness.rounds == 1;
  const std::uint64_t rounds = rounds_to_retry(witness);
  // A very rare fault would use up all of the rounds of every candidate.
  constexpr std::uint64_t most_fruitless_rounds = 1 << 23;
  std::uint64_t fruitless_rounds = 0;
  const auto gave_up = [&] {
    return fruitless_rounds >= most_fruitless_rounds || (!deterministic && deadline.passed());
  };
  Witness smallest = witness;
  const auto fails = [&](const Scenario& candidate) {
    if (gave_up() || !executor.obstacle_in(candidate).empty()) {
      return false;
    }
    auto again = deterministic ? check_alone(executor, {&candidate, 1})
                               : provoke(executor, candidate, rounds, rng, deadline);
    fruitless_rounds = again || deterministic ? 0 : fruitless_rounds + rounds;
    if (again) {
      smallest = *again;
    }
    return again.has_value();
  };
  // While the threads are not meeting, every candidate passes. The result stands only if it still
  // fails itself afterwards.
  constexpr int walks = 4;
  for (int walk = 0; walk < walks; ++walk) {
    if (fails(shrink(Scenario(smallest.scenario), fails))) {
      break;
    }
  }
  smallest.shrunk = !gave_up();
  return smallest;
}

}  // namespace atomverify
