// Gives the outcomes of a scenario's schedules to the oracle.
#pragma once

#include "explore/search.hpp"
#include "host/host_executor.hpp"

namespace atomverify {

struct Exploration {
  /// Every schedule was run, and none failed.
  bool exhausted = false;
  /// With its schedule. It is a lead until that has failed on real threads too.
  std::optional<Witness> fault;
  /// Why the search does not speak for the scenario.
  std::optional<NotCovered> gap;
};

/// What is wrong with the execution's last run, if anything.
std::optional<Witness> fault_in(const Execution& execution, const Scenario& scenario, RunEnd end);

class Explorer {
 public:
  Explorer(HostExecutor& executor, std::unique_ptr<Crew> crew, WorkerState& worker_state);

  /// Runs `direct`, within which all else may be called.
  void host(const std::function<void()>& direct);

  [[nodiscard]] Execution& execution() { return execution_; }
  [[nodiscard]] std::uint64_t schedules() const { return schedules_; }

  /// Stops at the first fault.
  Exploration explore(const Scenario& scenario, int place);

  /// The same fault in a scenario from which nothing can be dropped.
  Witness shrunk(Witness fault);

  /// The same scenario, on a failing schedule with the fewest switches.
  Witness with_fewest_switches(Witness fault);

 private:
  HostExecutor& executor_;
  std::unique_ptr<Crew> crew_;
  Execution execution_;
  std::uint64_t schedules_ = 0;
};

NotCovered gap_of(const BlindSpot& spot);

}  // namespace atomverify
