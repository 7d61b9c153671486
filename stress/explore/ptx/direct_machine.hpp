// Runs one schedule at a time, and keeps no states. It is for what has too many of them: a long
// series, the calls that age a subject, and the samples of a large scenario.
//
// Each thread has a warp to itself, no atomic is split, and no read is stale. Its choices are then
// those of a `StateSpace` with `Freedom::usual`, which can follow its schedules.
#pragma once

#include <deque>

#include "explore/changes.hpp"
#include "explore/ptx/state_space.hpp"
#include "explore/search.hpp"

namespace atomverify::ptx {

class DirectMachine final : public Machine {
 public:
  /// Not if a call needs the whole warp.
  static bool can_run(const Subject& subject, const Scenario& scenario);

  DirectMachine(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
                int variant, RunMemory start, Deadline deadline);

  /// A lane that faults or reaches what we lack ends the run as `deadlocked`; see `stopped_lane`.
  RunEnd run(Scheduler& scheduler) override;
  /// With a fresh frame, and the rest of memory as the last run left it.
  RunEnd run_again(Scheduler& scheduler);

  [[nodiscard]] const Outcome& outcome() const override { return outcome_; }
  [[nodiscard]] const Schedule& schedule() const override { return schedule_; }
  [[nodiscard]] bool commute(Choice, Choice) const override { return false; }
  [[nodiscard]] bool is_redundant() const override { return false; }
  [[nodiscard]] std::uint32_t series_calls() const override;

  /// Null unless one ended the last run.
  [[nodiscard]] const LaneState* stopped_lane() const;
  [[nodiscard]] const RunMemory& memory() const { return memory_; }
  [[nodiscard]] const LaneStates& lane_states() const { return lanes_; }
  /// Of the last run, outside the frame. None of a series.
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

  /// From now on, adds what happens to the story, which must not outlive the machine. The
  /// scenario's series must have just the calls that it will make.
  void tell_to(StateSpace::Story& story) { story_ = &story; }

 private:
  struct Runner {
    LaneState state;
    /// In its current call.
    std::uint64_t accesses = 0;
    /// Its accesses since memory last changed, and where it stood after a power of two of them.
    std::uint64_t idle_accesses = 0;
    Thread anchor;
    /// It has come back there, and will do so again until memory changes.
    bool spins = false;
  };

  [[nodiscard]] bool has_finished(const Runner& runner) const;
  void find_options();
  void access(Runner& runner);
  void run_to_access(Runner& runner);
  void tell(const Runner& runner, Happening happening);
  RunEnd end_run();

  LaneStates lanes_;
  RunMemory start_;
  RunMemory memory_;
  Deadline deadline_;
  std::vector<Runner> runners_;
  std::vector<Option> options_;
  Schedule schedule_;
  /// How many of the last choices were of one thread.
  std::size_t turn_length_ = 0;
  Outcome outcome_;
  std::vector<Change> changes_;
  StateSpace::Story* story_ = nullptr;
  std::deque<LaneState> told_states_;
};

}  // namespace atomverify::ptx
