// One thread of a run: what it is about to do, and which turns that allows.
#pragma once

#include <csetjmp>
#include <functional>

#include "explore/laps.hpp"
#include "explore/lock_state.hpp"

namespace atomverify {

struct Player {
  enum class Phase : std::uint8_t { idle, called, playing };

  /// Whether it has spun on to no avail, with nothing changed since.
  enum class Spun : std::uint8_t { no, while_others_could_move, as_a_last_resort };

  struct HeldLock {
    LockState* state;
    std::function<void()> release;
  };

  Player(int number, const Trace& visits) : thread(number), trace(visits), laps(visits) {}

  [[nodiscard]] bool is_blocked() const {
    return pending.action == AccessKind::lock && !pending.may_fail &&
           !LockState::of(pending).admits(thread, pending.mode);
  }

  [[nodiscard]] bool may_fail_spuriously() const {
    return pending.action == AccessKind::cas && pending.may_fail && !failed_spuriously &&
           pending.peek() == pending.operands.a;
  }

  /// Whether `touches(access, writes)` holds for something that the turn depends on or changes.
  template <class Predicate>
  [[nodiscard]] bool any_footprint(bool detour, Predicate touches) const {
    const bool spins_on = detour && laps.is_spinning();
    for (const std::size_t visit : spins_on ? laps.undisturbed() : laps.last_lap()) {
      if (touches(trace[visit].access, spins_on && !trace[visit].access.only_reads())) {
        return true;
      }
    }
    return touches(pending, !detour && pending.would_write());
  }

  int thread;
  const Trace& trace;
  Laps laps;
  Phase phase = Phase::idle;
  std::uint8_t step = 0;
  Access pending;
  /// The kind of turn that it was last given.
  bool on_detour = false;
  bool failed_spuriously = false;
  Spun spun = Spun::no;

  /// Return addresses, outermost first, and their sum.
  std::vector<const void*> callers;
  std::uintptr_t callers_sum = 0;
  std::uintptr_t stack_top = 0;
  /// While above zero, its accesses take no turns.
  int unscheduled = 0;
  std::vector<HeldLock> held;
  /// Where it goes if the run is abandoned.
  std::jmp_buf way_out;
};

}  // namespace atomverify
