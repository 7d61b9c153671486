// The states that a scenario's lanes go through, each on its own. A lane's next state depends only
// on what its event gives it, so each stretch of code is interpreted once, however many schedules
// pass through it.
#pragma once

#include "explore/ptx/interner.hpp"
#include "explore/ptx/run_memory.hpp"

namespace atomverify::ptx {

struct LaneState {
  /// Between calls, and after the last, it has no frames and has `returned`.
  Thread thread;
  /// The index of the lane.
  unsigned lane = 0;
  unsigned calls_started = 0;
  /// Of the judged calls that have returned.
  std::vector<Reply> replies;
  /// What the first half of a split atomic has read.
  std::optional<Bits> half_done;

  bool operator==(const LaneState&) const = default;
};

class LaneStates {
 public:
  LaneStates(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
             Placement placement);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }
  [[nodiscard]] const FrameSite& frame() const { return frame_; }
  const LaneState& operator[](Id id) const { return states_[id]; }
  /// The call that it is in, or has last made. Before its first, that one.
  [[nodiscard]] const LaneCall& call_of(const LaneState& state) const;
  [[nodiscard]] bool has_finished(const LaneState& state) const;

  Id first(unsigned lane);
  /// A lane that has `returned` starts its next call.
  Id next(Id id, const Response& response);
  Id halfway(Id id, Bits found);

  /// As `first` and `next`, for a state that is not kept.
  void start(LaneState& state, unsigned lane);
  void advance(LaneState& state, const Response& response);

  /// Roughly what the states take.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr Id unknown = UINT32_MAX;

  [[nodiscard]] bool is_series(const LaneState& state) const {
    return scenario_.setting.series && state.lane == 1;
  }
  void trace(const LaneState& state, std::optional<Bits> found = std::nullopt) const;
  void start_call(LaneState& state);
  [[nodiscard]] Reply reply_of(const LaneState& state) const;
  void settle(LaneState& state);
  Id intern(const LaneState& state);

  const Subject& subject_;
  Interpreter& interpreter_;
  const Scenario& scenario_;
  std::vector<Lane> lanes_;
  FrameSite frame_;
  Interner<LaneState> states_;
  /// Each response that a state has had, and the state to which that led.
  Interner<std::pair<Id, Response>> transitions_;
  std::vector<Id> successors_;
  LaneState scratch_;
  std::size_t bytes_ = 0;
};

}  // namespace atomverify::ptx
