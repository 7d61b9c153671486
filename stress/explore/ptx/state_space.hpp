// The states of one scenario in one placement, and the choices that lead from each to the next.
// A state is what has been written to memory, and where each lane stands.
//
// Only executions that the PTX ISA allows are produced:
//
// - Accesses happen one at a time, in any order, and each reads the latest write. stale_reads.hpp
//   adds the states in which one load has not.
// - `activemask` takes any set of the lanes that wait at that instruction, and gives all of them
//   that same set. A lane that got a mask which the others in it do not share would wait for ever.
// - A `.sync` instruction waits for every lane of its mask. Idle and finished lanes are alive and
//   never come, as if they stood at a __syncthreads() further on.
// - An atomic on global memory whose scope leaves out another thread is a read and then a write.
//   Threads of its own block cannot get in between.
// - A warp that makes a `whole_warp` call runs in step: each lane that can moves once, in order.
//   Another warp may get in after each of the call's first rounds, and later only where this one
//   waits. Otherwise two warps that take a lock 32 times each would have billions of states.
//
// What no other lane can affect, such as a `.sync` that all have reached, is no choice. It happens
// at once, as part of the choice before.
#pragma once

#include <boost/container/small_vector.hpp>

#include "explore/ptx/lane_states.hpp"
#include "explore/ptx/moves.hpp"
#include "explore/ptx/whole_warp.hpp"
#include "findings/interleaving.hpp"
#include "ptx/warp.hpp"

namespace atomverify::ptx {

/// How large a search may grow.
enum class Effort : std::uint8_t { full, brief };

enum class Status : std::uint8_t { running, completed, faulted, unsupported };

/// One event of one lane, for telling.
struct Happening {
  const LaneState* lane = nullptr;
  AccessKind action{};
  /// Tells the shared memory of one block from that of another.
  Word location = 0;
  Bits before = 0;
  Bits after = 0;
  /// Those that take part in a warp's operation, or that a waiting lane waits for.
  Lanes lanes = 0;
  /// Whether `Freedom::usual` would have ruled it out.
  bool unusual = false;
  bool stale = false;
};

AccessKind action_of(const Instruction& access);

class StateSpace {
 public:
  using Story = std::vector<Happening>;

  /// The first state has the number 0, and the others are numbered as they are reached. What
  /// happens on the way to each is added to `story`, if there is one.
  StateSpace(const Subject& subject, Interpreter& interpreter, const Scenario& scenario,
             Placement placement, RunMemory start = {}, Story* story = nullptr);

  [[nodiscard]] Id size() const { return states_.size(); }
  [[nodiscard]] Status status(Id id) const;

  /// Of a running state. Returns false if `Freedom::usual` has kept some from it.
  bool choices(Id id, std::vector<Choice>& into) const;
  Id after(Id id, Choice choice);
  void end_story() { story_ = nullptr; }

  /// Of all the choices taken so far, in that order. None if no read can be stale.
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] WeakMemory::Blocks blocks() const;
  [[nodiscard]] Bits read(Id memory, Location location) const;
  /// A bit for each thread.
  [[nodiscard]] unsigned unfinished(Id id) const;
  /// What the thread could load next.
  [[nodiscard]] std::optional<Location> next_load(Id id, unsigned thread) const;
  /// That load gets what it would have found in `memory`. Nothing if that is the same.
  std::optional<Id> after_stale_read(Id id, unsigned thread, Id memory);

  /// Of a completed state.
  [[nodiscard]] Outcome outcome(Id id) const;
  [[nodiscard]] std::vector<CompanionReply> companion_replies(Id id) const;
  /// Of a faulted or unsupported state: the lane that is.
  [[nodiscard]] const LaneState& stopped_lane(Id id) const;
  /// Of a state from which no path ends: where its lanes stay.
  [[nodiscard]] Story waits(Id id) const;

  [[nodiscard]] const LaneStates& lane_states() const { return lanes_; }
  /// If not, every other layout has the same states as those reached so far.
  [[nodiscard]] bool depends_on_layout() const;
  /// `more` is the bytes that a search of its states has taken.
  [[nodiscard]] bool is_too_large(Effort effort, std::size_t more = 0) const;

 private:
  struct State {
    Id memory = 0;
    /// For each warp that runs in step: those of its call so far, up to a limit.
    std::array<std::uint8_t, max_threads> rounds{};
    boost::container::small_vector<Id, max_threads> lanes;

    bool operator==(const State&) const = default;
  };
  /// The aligned 16 bytes that differ from those at the start, by location.
  using Writes = boost::container::small_vector<std::pair<Word, Bits>, 2>;

  struct Warp {
    boost::container::small_vector<unsigned, max_threads> members;
    bool in_step = false;
  };

  [[nodiscard]] const Event& event(const State& state, unsigned lane) const {
    return lanes_[state.lanes[lane]].thread.event;
  }
  [[nodiscard]] WarpEvents events_of(const State& state, const Warp& warp) const;
  [[nodiscard]] const Warp& warp_of(unsigned lane) const { return warps_[warp_indices_[lane]]; }
  [[nodiscard]] unsigned number_of(unsigned lane) const {
    return lanes_.lanes()[lane].index % warp_size;
  }

  /// The scenario's thread that it moves as.
  [[nodiscard]] unsigned thread_of(unsigned lane) const {
    return warp_of(lane).in_step ? warp_of(lane).members[0] : lane;
  }
  [[nodiscard]] Location accessed_by(const State& state, unsigned lane) const {
    return bytes_accessed(lanes_[state.lanes[lane]].thread);
  }

  [[nodiscard]] std::optional<unsigned> loading_lane(const State& state, unsigned thread) const;
  [[nodiscard]] bool can_access(const State& state, unsigned lane) const;
  [[nodiscard]] bool has_reconverged(const State& state, unsigned lane) const;
  [[nodiscard]] bool can_read_mask(const State& state, unsigned lane) const;
  [[nodiscard]] Lanes forced_lanes(const State& state, unsigned lane) const;
  [[nodiscard]] std::optional<std::pair<unsigned, Lanes>> forced_step(const State& state) const;

  void take_turn(State& state, std::size_t warp);
  void move_in_step(State& state, const Warp& warp);
  void move_together(State& state, unsigned lane, Lanes together);
  void access(State& state, unsigned lane);
  void resume(State& state, unsigned lane, const Response& response);
  void pass_fence(State& state, unsigned lane);
  void record(unsigned lane, Move move);
  void record_access(const State& state, unsigned lane, Id replaced);
  void record_meeting(const State& state, unsigned lane, Lanes together);
  void take_forced_steps(State& state);
  Id settle(State& state);

  [[nodiscard]] Bits read(Id memory, Word location) const;
  Id write(Id memory, Word location, Bits bytes);

  Interpreter& interpreter_;
  Freedom freedom_;
  Story* story_;
  LaneStates lanes_;
  unsigned threads_;
  MemoryModel model_;
  std::vector<Warp> warps_;
  std::vector<std::size_t> warp_indices_;
  RunMemory start_;
  bool several_blocks_ = false;
  bool depends_on_layout_ = false;
  Interpreter::Counts counts_at_start_;
  Interner<Writes> memories_;
  Interner<State> states_;
  std::vector<Move> moves_;
  /// Where the moves of the current choice begin.
  std::size_t first_move_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace atomverify::ptx
