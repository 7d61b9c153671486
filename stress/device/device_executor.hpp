// What the device backends share, above the module that talks to the vendor's runtime.
#pragma once

#include "backend.hpp"
#include "device/launch_plan.hpp"
#include "device/remote_meanings.hpp"
#include "worker_state.hpp"

namespace atomverify {

/// Loads the runtime and opens the device. Throws JobFailure if there is none.
Platform probe_device(const Target& target);

/// A backend whose modules export a `DeviceModule`.
BackendDescriptor device_backend(Promise promise);

class DeviceExecutor : public Executor {
 public:
  DeviceExecutor(const Target& target, WorkerState& worker_state);

  [[nodiscard]] const Entries& entries() const override { return entries_; }
  [[nodiscard]] Platform platform() const override;
  std::vector<Outcome> run_alone(std::span<const Scenario> scenarios, Pace pace) override;
  std::vector<Tally> race(std::span<const Trial> trials) override;
  StormOutcome storm(const Storm& storm, std::optional<Control> control) override;
  double time(const Workload& workload) override;

 private:
  [[nodiscard]] Placement placement_of(const Trial& trial) const;
  void race_in(Placement placement, std::span<const Trial> trials,
               std::span<const std::size_t> chosen, std::span<Tally> tallies);
  void launch(LaunchPlan& plan);
  /// One thread makes all the plan's calls, once.
  void launch_alone(LaunchPlan& plan);
  void apply_meaning(EntryIndex entry, CallBytes& call);

  Target target_;
  WorkerState& worker_state_;
  const DeviceModule& module_;
  DeviceInfo info_{};
  Entries entries_;
  RemoteMeanings meanings_;
};

}  // namespace atomverify
