// What a thread is about to do to memory or to a lock, and what came of it.
#pragma once

#include <optional>

#include "explore/memory/sequential.hpp"

namespace atomverify {

enum class LockMode : std::uint8_t { no_lock, exclusive, recursive, shared };

/// Mirrors a real lock, so that the scheduler knows who would block on it.
struct LockState {
  /// The leading bytes, which accesses to the lock refer to.
  static constexpr std::uint32_t state_size = 8;

  [[nodiscard]] bool admits(int thread, LockMode mode) const {
    if (depth > 0) {
      return mode == LockMode::recursive && owner == thread;
    }
    return readers == 0 || mode == LockMode::shared;
  }

  void take(int thread, LockMode mode) {
    if (mode == LockMode::shared) {
      ++readers;
    } else {
      ++depth;
      owner = static_cast<std::int16_t>(thread);
    }
  }

  /// The lock may have been taken by a call that has no hook.
  void release() {
    if (depth > 0) {
      owner = --depth == 0 ? std::int16_t{0} : owner;
    } else if (readers > 0) {
      --readers;
    }
  }

  std::uint32_t depth = 0;
  std::int16_t owner = 0;
  std::uint16_t readers = 0;
  const void* lock = nullptr;
};

struct Access {
  /// The value that an atomic access leaves, from the old one and its operands.
  using Effect = Bits (*)(Bits old, Bits a, Bits b);

  AccessKind action{};
  /// A weak CAS, or a lock that is only tried.
  bool may_fail = false;
  /// A futex wait: it blocks while the location holds the first operand.
  bool awaits_change = false;
  LockMode mode{};
  /// Of an atomic access. Where the hook is not told, the access orders everything.
  std::optional<MemoryOrder> order;
  MemoryOrder failure_order{};
  bool is_volatile = false;
  /// For a lock, that of its `LockState`.
  Location location;
  /// The return address of the hook.
  const void* code = nullptr;
  /// Tells apart the ways of reaching `code`.
  std::uintptr_t callers = 0;
  Effect effect = nullptr;
  Operands operands;

  [[nodiscard]] bool is_lock() const { return mode != LockMode::no_lock; }
  [[nodiscard]] const LockState& lock_state() const {
    return *reinterpret_cast<const LockState*>(bytes_at(location));
  }

  /// The same instruction, reached the same way, on the same address.
  [[nodiscard]] bool repeats(const Access& other) const {
    return code == other.code && location.address == other.location.address &&
           callers == other.callers;
  }

  [[nodiscard]] bool would_block(int thread) const {
    return action == AccessKind::lock ? !may_fail && !lock_state().admits(thread, mode)
                                      : awaits_change && newest(location) == operands.a;
  }

  /// If it happens now. A CAS that would fail is a read.
  [[nodiscard]] Footprint footprint() const {
    if (effect == nullptr) {
      return {location, !only_reads(action)};
    }
    const Bits old = newest(location);
    return {location, effect(old, operands.a, operands.b) != old};
  }
};

/// An access that has happened.
struct TraceEvent {
  TraceEvent(const Access& made, Bits found, Bits left, std::uint8_t by_step)
      : access(made), before(found), after(left), step(by_step) {}

  Access access;
  Bits before;
  Bits after;
  std::uint8_t step;
  bool spurious = false;
  bool stale = false;
  /// How many calls of a series had returned.
  std::uint32_t series_calls = 0;
};

using Trace = std::vector<TraceEvent>;

}  // namespace atomverify
