// Explores a scenario on the PTX interpreter, in each layout that it can have.
#pragma once

#include "explore/explorer.hpp"
#include "explore/judge.hpp"
#include "explore/ptx/histories.hpp"
#include "worker_state.hpp"

namespace atomverify::ptx {

/// A call that reaches what the interpreter lacks ends the job, with FailureKind::not_covered.
class PtxExplorer final : public Explorer {
 public:
  PtxExplorer(const Subject& subject, WorkerState& worker_state)
      : subject_(subject),
        worker_state_(worker_state),
        tracer_(subject.program),
        interpreter_(subject.program, scenario_grid, &tracer_),
        histories_(subject_, interpreter_) {
    subject_.tracer = &tracer_;
  }

  [[nodiscard]] int places() const override { return variants; }
  [[nodiscard]] Totals totals() const override { return totals_; }
  void listen(Feedback* feedback) override { tracer_.listen(feedback); }
  LineCoverage lines_reached(std::span<const EntryIndex> entries) override {
    return tracer_.lines_reached(subject_.call, subject_.call_by_bytes, entries);
  }
  Exploration explore(const Scenario& scenario, int place, Deadline deadline) override;
  Exploration explore_within(const Scenario& scenario, int place, Quota quota,
                             Deadline deadline) override;
  std::vector<Habits> habits_of(std::span<const Scenario> solos, Deadline deadline) override;
  std::optional<std::vector<Wrap>> wraps_of(const Scenario& solo, Deadline deadline) override {
    return histories_.wraps_of(solo, deadline);
  }
  Witness with_fewest_switches(Witness candidate, Deadline deadline) override;
  void confirm(const Confirmation& confirmation) override;

  /// Throws Misbehaviour if the scenario, of one thread, has no outcome to give to the oracle.
  Outcome run_alone(const Scenario& scenario);

 private:
  class Search;

  /// A scenario, with the memory at its age.
  struct Task {
    const Scenario& scenario;
    int variant = 0;
    RunMemory start;
    Effort effort{};
    Deadline deadline;
  };

  /// Nothing if the scenario's setting cannot be provided.
  std::optional<Task> task_for(const Scenario& scenario, int place, Deadline deadline);
  Exploration search_states(const Task& task, MemoryModel model);
  Exploration run_directly(const Task& task, std::uint64_t samples);
  Exploration carry_out(const Task& task, MemoryModel model, std::uint64_t samples);
  std::optional<Witness> failure_of(const DirectMachine& machine, RunEnd end, Judge& judge);
  std::optional<Witness> rerun_series(const Task& task, const Series& series,
                                      const Witness& candidate);

  [[noreturn]] void give_up(const Scenario& scenario, const std::string& cause);
  [[nodiscard]] Effort effort_for(const Scenario& scenario) const;
  std::optional<Witness> rerun(const Witness& candidate, Deadline deadline);

  Subject subject_;
  WorkerState& worker_state_;
  Tracer tracer_;
  Interpreter interpreter_;
  Histories histories_;
  ModelStates model_states_;
  Totals totals_;
  std::set<EntrySet> unbounded_;
};

}  // namespace atomverify::ptx
