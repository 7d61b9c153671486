#include "engines/confirm.hpp"

#include "engines/judging.hpp"
#include "explore/explorer.hpp"
#include "explore/narration.hpp"

namespace atomverify {
namespace {

class Follower : public Chooser {
 public:
  explicit Follower(const std::vector<Choice>& turns) : turns_(turns) {}

  Choice choose(const Execution& execution, Turns possible) override {
    const std::size_t next = execution.turns().size();
    const bool fits = next < turns_.size() && (possible & bit_of(turns_[next])) != 0;
    return fits ? turns_[next] : Chooser::choose(execution, possible);
  }

 private:
  const std::vector<Choice>& turns_;
};

}  // namespace

void run_confirm(HostExecutor& executor, WorkerState& worker_state, const Plan& plan,
                 const Emit& emit) {
  const Witness& lead = plan.witness;
  const Schedule& schedule = lead.interleaving.value().schedule;
  for (const EntryIndex entry : entries_in(lead.scenario)) {
    warm_up(executor, entry);
  }
  const Symbols symbols(&executor.subject().module());
  Explorer explorer(executor, make_thread_crew(), worker_state);
  Execution& execution = explorer.execution();
  const auto told = [&](Witness witness) {
    witness.shrunk = lead.shrunk;
    witness.interleaving->events = narrate(execution, lead.scenario, symbols);
    witness.interleaving->fewest_switches =
        lead.interleaving->fewest_switches &&
        switches_in(execution.turns()) == switches_in(schedule.choices);
    return witness;
  };
  RunOptions options{.setup = schedule.setup, .keep_callers = true, .last_spin = plan.budget};
  if (lead.kind == FindingKind::crash) {
    options.before_each_access = [&] { emit(Candidate{told(lead)}); };
  }
  explorer.host([&] {
    // The lead came from a worker in which each thread had long set itself up.
    constexpr int attempts = 3;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Follower follower(schedule.choices);
      const RunEnd end = execution.run(lead.scenario, options, follower);
      if (const auto fault = fault_in(execution, lead.scenario, end)) {
        emit(told(*fault));
        return;
      }
    }
  });
}

}  // namespace atomverify
