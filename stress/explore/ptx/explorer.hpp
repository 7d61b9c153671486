// Explores a scenario on the PTX interpreter, in each layout that it can have.
#pragma once

#include "explore/explorer.hpp"
#include "explore/ptx/state_space.hpp"
#include "worker_state.hpp"

namespace atomverify::ptx {

/// A call that reaches what the interpreter lacks ends the job, with FailureKind::not_covered.
class PtxExplorer final : public Explorer {
 public:
  PtxExplorer(const Subject& subject, WorkerState& worker_state)
      : subject_(subject),
        worker_state_(worker_state),
        tracer_(subject.program),
        interpreter_(subject.program, scenario_grid, &tracer_) {
    subject_.tracer = &tracer_;
  }

  [[nodiscard]] int places() const override { return variants; }
  [[nodiscard]] Totals totals() const override { return totals_; }
  void listen(Feedback* feedback) override { tracer_.listen(feedback); }
  LineCoverage lines_reached(std::span<const EntryIndex> entries) override {
    return tracer_.lines_reached(subject_.call, subject_.call_by_bytes, entries);
  }
  Exploration explore(const Scenario& scenario, int place, Deadline deadline) override;
  Witness with_fewest_switches(Witness candidate, Deadline deadline) override;
  void confirm(const Confirmation& confirmation) override;

  /// Throws Misbehaviour if the scenario, of one thread, has no outcome to give to the oracle.
  Outcome run_alone(const Scenario& scenario);

 private:
  class Search;

  [[noreturn]] void give_up(const Scenario& scenario, const std::string& cause);
  [[nodiscard]] Effort effort_for(const Scenario& scenario) const;
  std::optional<Witness> rerun(const Witness& candidate, Deadline deadline);

  Subject subject_;
  WorkerState& worker_state_;
  Tracer tracer_;
  Interpreter interpreter_;
  ModelStates model_states_;
  Totals totals_;
  std::set<EntrySet> unbounded_;
};

}  // namespace atomverify::ptx
