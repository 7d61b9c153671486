// Runs a scenario on an instrumented subject, one access at a time, in the order that a chooser
// dictates.
#pragma once

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "engines/plan.hpp"
#include "explore/crew.hpp"
#include "explore/player.hpp"
#include "explore/watched_block.hpp"
#include "host/host_subject.hpp"
#include "worker_state.hpp"

namespace atomverify {

/// A set of turns, one bit each.
using Turns = std::uint8_t;

constexpr Turns bit_of(Choice turn) {
  return static_cast<Turns>(1U << (2 * turn.thread + (turn.detour ? 1 : 0)));
}

/// The first of a set that is not empty.
constexpr Choice first_of(Turns turns) {
  const int bit = std::countr_zero(turns);
  return {static_cast<std::uint8_t>(bit / 2), bit % 2 != 0};
}

class Execution;

class Chooser {
 public:
  virtual ~Chooser() = default;

  /// One of `possible`, which is not empty. This one stays with a thread for as long as it can.
  virtual Choice choose(const Execution& execution, Turns possible);
};

enum class RunEnd : std::uint8_t { completed, deadlocked, too_long };

/// Why the accesses that were seen are not all that matters.
enum class Blindness : std::uint8_t { unannounced_write, wide_access };

struct BlindSpot {
  Blindness kind;
  EntryIndex entry;
};

struct RunOptions {
  RunSetup setup;
  bool veiled = false;
  bool keep_callers = false;
  /// The CPU time that a spinning thread gets when no other can move.
  Seconds last_spin{};
  /// Called once the access is in the trace.
  std::function<void()> before_each_access;
};

class Execution {
 public:
  Execution(const HostSubject& subject, Crew& crew, WorkerState& worker_state);

  /// Runs `direct`, which may call `run` for scenarios of up to so many threads.
  void host(Team& team, int threads, const std::function<void()>& direct);

  /// A run that cannot end is abandoned: its locks are released and its writes undone.
  RunEnd run(const Scenario& scenario, const RunOptions& options, Chooser& chooser);

  // The run so far, or the last one.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const std::vector<Choice>& turns() const { return turns_; }
  [[nodiscard]] Schedule schedule() const { return {options_.setup, turns_}; }
  [[nodiscard]] const WatchedBlock& block() const { return block_; }
  [[nodiscard]] const std::optional<BlindSpot>& blind_spot() const { return blind_spot_; }
  /// For each visit, with `keep_callers`: return addresses, outermost first.
  [[nodiscard]] const std::vector<std::vector<const void*>>& callers() const { return callers_; }
  /// Whether a thread touched another's stack.
  [[nodiscard]] bool shared_a_stack() const { return shared_a_stack_; }
  [[nodiscard]] bool is_on_a_stack(const void* address) const;
  [[nodiscard]] std::uint64_t spurious_failures() const { return spurious_failures_; }

  // For a chooser.
  [[nodiscard]] const Player& player(int thread) const {
    return players_[static_cast<std::size_t>(thread)];
  }
  /// The turns that would spin on in a loop known to be endless.
  [[nodiscard]] Turns futile() const { return futile_; }
  /// Whether a thread has spun on to no avail while another could have moved.
  [[nodiscard]] bool spun_in_vain() const { return spun_in_vain_; }
  /// Whether taking both, in either order, leads to the same state.
  [[nodiscard]] bool commute(Choice first, Choice second) const;

  // For the hooks.
  struct Participant {
    Execution* execution;
    Player* player;
  };
  /// Empty unless the calling thread is in a run.
  static constinit inline thread_local Participant seat{};

  /// Returns when the access is to happen; true if it is a weak CAS that must fail.
  bool reach(Player& player, Access access);
  LockState& state_of(const void* lock) { return locks_.try_emplace(lock, lock).first->second; }

 private:
  /// A loop that one thread runs with no other in between.
  struct Spin {
    std::span<const std::size_t> visits;
    /// The visit that stands for it.
    std::size_t summary = 0;
    std::uintptr_t signature = 0;
    bool last_resort = false;
    Seconds started{};
  };

  int play(int thread);
  void perform_step(Player& player);
  bool is_private(const Player& player, const Access& access);
  void open(std::optional<std::size_t> visit);
  void close(const Player& player);
  void record(const Player& player, AccessKind action);
  bool spins_on(Player& player, const Access& access);
  void start_spin(const Player& player);
  [[nodiscard]] bool has_freed_another(const Player& player) const;
  Turns possible_turns();
  int next_to_move();
  int abandon(RunEnd end);
  void note_wide_race(const Player& player);
  void undo_writes();

  const HostSubject& subject_;
  Crew& crew_;
  WorkerState& worker_state_;
  WatchedBlock block_;
  Trace trace_;
  std::vector<Player> players_;
  std::unordered_map<const void*, LockState> locks_;
  std::unordered_set<std::uintptr_t> endless_spins_;
  std::uint64_t spurious_failures_ = 0;

  const Scenario* scenario_ = nullptr;
  RunOptions options_;
  Chooser* chooser_ = nullptr;
  Outcome outcome_;
  std::vector<Choice> turns_;
  std::vector<std::vector<const void*>> callers_;
  /// The visit whose access is under way.
  std::optional<std::size_t> open_visit_;
  std::optional<Spin> spin_;
  std::optional<BlindSpot> blind_spot_;
  RunEnd end_ = RunEnd::completed;
  Turns possible_ = 0;
  Turns futile_ = 0;
  bool spun_in_vain_ = false;
  bool shared_a_stack_ = false;
  std::uint64_t private_accesses_ = 0;
};

}  // namespace atomverify
