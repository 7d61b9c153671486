#include "engines/sequential.hpp"

#include "engines/judging.hpp"
#include "generators/scenarios.hpp"
#include "model/fields.hpp"

namespace atomverify {
namespace {

std::vector<Scenario> scenarios_for(const Entries& entries, EntryIndex entry, Rng& rng) {
  constexpr int random_scenarios = 512;
  std::vector<Scenario> scenarios = edge_scenarios(entries, entry, rng);
  const auto generator = solo_scenarios(entries, entry);
  for (int i = 0; i < random_scenarios; ++i) {
    scenarios.push_back(generator(rng.split(), rc::kNominalSize).value());
  }
  return scenarios;
}

void repeat_with_results_unused(std::vector<Scenario>& scenarios) {
  for (std::size_t i = 0, used = scenarios.size(); i < used; ++i) {
    if (const Step step = with_result_unused(scenarios[i].steps.front()); step.result_unused) {
      scenarios.push_back({scenarios[i].initial, {step}});
    }
  }
}

Scenario matching_cas(const Entries& entries, EntryIndex entry) {
  Step step = step_of(entries, entry, 0, 0);
  step.operands = {0, number_for(step, 1)};
  return {0, {step}};
}

}  // namespace

void run_sequential(Executor& executor, const Plan& plan, const Emit& emit) {
  const Entries& entries = executor.entries();
  Rng rng(plan.seed);
  SequentialEvidence evidence;
  for (const EntryIndex entry : plan.entries) {
    warm_up(executor, entry);
    std::vector<Scenario> scenarios = scenarios_for(entries, entry, rng);
    if (executor.platform().is_device()) {
      repeat_with_results_unused(scenarios);
    }
    if (const auto witness = check_alone(executor, scenarios)) {
      emit(*witness);
      emit(Shrunk{shrink_witness(executor, *witness, rng)});
    } else if (entries[entry].operation == Operation::cas_weak) {
      if (const auto stuck = check_weak_cas_succeeds(executor, matching_cas(entries, entry))) {
        emit(*stuck);
      }
    }
    evidence.calls += scenarios.size();
    ++evidence.entries_finished;
    emit(evidence);
  }
}

}  // namespace atomverify
