// Asks each entry which side it takes where platforms may differ.

#include "engines/judging.hpp"
#include "probe/policy.hpp"

namespace atomverify {
namespace {

void run_probe(Executor& executor, const Plan& plan, const Emit& emit) {
  for (const EntryIndex entry : plan.entries) {
    for (const Policy policy : all_of<Policy>()) {
      std::vector<Scenario> questions = questions_for(executor.entries(), entry, policy);
      if (questions.empty() || drop_unrunnable(executor, questions, emit)) {
        continue;
      }
      warm_up(executor, entry);
      // What is simply wrong takes no side.
      if (const auto witness = check_alone(executor, questions)) {
        emit(*witness);
        break;
      }
      std::vector<Observation> observations;
      for (Outcome& outcome : executor.run_alone(questions, Pace::warmed)) {
        observations.push_back({questions.at(observations.size()), std::move(outcome)});
      }
      emit(answer_from(policy, std::move(observations)));
    }
  }
}

}  // namespace

const Job probe_job{"probe", run_probe};

}  // namespace atomverify
