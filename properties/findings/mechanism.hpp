// How a fault comes about, as far as a witness tells. It explains findings, and decides nothing.
#pragma once

#include "findings/interleaving.hpp"

namespace atomverify {

enum class Mechanism : std::uint8_t {
  // Of a race.
  guards_differ,
  lock_varies,     ///< One line of source takes different locks for one cell.
  lock_fails,      ///< Calls that take the same lock still meet.
  lock_unordered,  ///< They take turns, but one misses what the last one wrote.
  unguarded,       ///< Plain accesses only.
  atomic_steps,    ///< Atomic accesses only, but several to a call.
  // Of wrong results that would all be right if the adapter listed the operation otherwise.
  returns_new,
  returns_old,
  wraps,
  does_not_wrap,
  operands_swapped,
};

template <>
struct Naming<Mechanism> {
  static constexpr std::array names{"guards-differ",  "lock-varies",     "lock-fails",
                                    "lock-unordered", "unguarded",       "atomic-steps",
                                    "returns-new",    "returns-old",     "wraps",
                                    "does-not-wrap",  "operands-swapped"};
};

/// Another reading of an entry, under which every call that was tried is right.
struct Misreading {
  Mechanism mechanism{};
  /// What the entry would be listed as.
  Operation operation{};
  /// Where a counter wraps, if no operand says so.
  std::optional<Bits> limit;
};
ATOMVERIFY_MEMBERS(Misreading, mechanism, operation, limit)

enum class GuardKind : std::uint8_t { atomics, lock, none };

template <>
struct Naming<GuardKind> {
  static constexpr std::array names{"atomics", "lock", "none"};
};

/// What a call relies on to keep other calls out of its cell.
struct Guard {
  GuardKind kind{};
  /// The variable that is or holds the lock. Empty if it has no name.
  std::string lock;
  /// Where the lock is taken, or else where the cell is last written.
  SourceLine source;

  bool operator==(const Guard&) const = default;
};
ATOMVERIFY_MEMBERS(Guard, kind, lock, source)

struct Diagnosis {
  Mechanism mechanism{};
  /// Of the calls that have a part in it.
  std::vector<std::pair<EntryIndex, Guard>> guards;
};

/// From the events of a race on one cell. Nothing if some call's accesses were not seen.
std::optional<Diagnosis> diagnose(const Scenario& scenario, const Interleaving& interleaving);

}  // namespace atomverify
