// What many calls in a row do to the subject's own memory.
#pragma once

#include "explore/ptx/direct_machine.hpp"

namespace atomverify::ptx {

class Histories {
 public:
  Histories(const Subject& subject, Interpreter& interpreter)
      : subject_(subject), interpreter_(interpreter) {}

  /// As for `Explorer`.
  Habits habits_of(const Scenario& solo, Deadline deadline);
  std::optional<std::vector<Wrap>> wraps_of(const Scenario& solo, Deadline deadline);

  /// The memory at the scenario's age. Nothing if the earlier calls do not get through.
  std::optional<RunMemory> start_of(const Scenario& scenario, int variant, Deadline deadline);

 private:
  /// The scenario's first step on its own. Makes the checkpoints those of that step.
  Scenario earlier_call_of(const Scenario& scenario, int variant);
  /// Makes that call, counted from 1.
  bool age(DirectMachine& machine, std::uint32_t call);

  const Subject& subject_;
  Interpreter& interpreter_;
  /// The memory after 0 calls of `repeated_`, and after each further stretch of them. The ages
  /// that are asked for lie close together, at the end of a long way.
  std::vector<RunMemory> checkpoints_;
  Scenario repeated_;
  int variant_ = 0;
};

}  // namespace atomverify::ptx
