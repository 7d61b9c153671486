// The native explorer's scenarios with a setting, and its questions about the subject's own memory.
// `Explorer` says what each function gives.
#pragma once

#include "explore/native/machine.hpp"

namespace atomverify {

class NativeHistories {
 public:
  /// More than any stage allows. It is small, since each schedule may take a copy of the process.
  static constexpr Quota full_quota{.schedules = 400, .samples = 200};

  /// Only a machine on fibers can go on in a copy of the process.
  NativeHistories(NativeMachine& machine, bool on_fibers)
      : machine_(machine), on_fibers_(on_fibers) {}

  /// Whether a scenario needs more than a machine that has loaded it, and `search`.
  static bool is_needed_for(const Scenario& scenario) {
    return scenario.setting.age || scenario.setting.series;
  }

  static bool is_crowded(const Scenario& scenario) {
    return scenario.threads() == max_threads && !scenario.litmus;
  }

  Exploration explore_within(const Scenario& scenario, int place, Quota quota, Deadline deadline);
  Witness with_fewest_switches(Witness candidate, Deadline deadline);
  std::vector<Habits> habits_of(std::span<const Scenario> solos, Deadline deadline);
  std::optional<std::vector<Wrap>> wraps_of(const Scenario& solo, Deadline deadline);

  [[nodiscard]] std::uint64_t schedules() const { return schedules_; }

 private:
  /// A copy would lack the subject's own threads.
  [[nodiscard]] bool can_copy() const { return on_fibers_ && !NativeMachine::subject_has_threads; }

  NativeMachine& machine_;
  bool on_fibers_;
  std::uint64_t schedules_ = 0;
};

}  // namespace atomverify
