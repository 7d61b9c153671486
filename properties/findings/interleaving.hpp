// One order of the threads' accesses: how to bring it about, and how to tell it to a reader.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "model/names.hpp"
#include "model/scenario.hpp"

namespace atomverify {

enum class AccessKind : std::uint8_t {
  read,   ///< Plain.
  write,  ///< Plain.
  load,
  store,
  update,
  cas,
  lock,
  unlock,
  spin,  ///< Many laps of a loop, with no other thread in between.
  wait,  ///< Where a deadlocked thread stays.
};

template <>
struct Naming<AccessKind> {
  static constexpr std::array names{"read", "write", "load",   "store", "update",
                                    "cas",  "lock",  "unlock", "spin",  "wait"};
};

/// The bounds of exploration: turns in one run, accesses in one spin, schedules of one scenario.
inline constexpr std::size_t max_choices = 4096;
inline constexpr std::uint64_t longest_spin = 10'000;
inline constexpr std::uint64_t max_schedules = 100'000;

/// One thread's go.
struct Choice {
  std::uint8_t thread = 0;
  /// A weak CAS fails for no reason, or a spinning thread spins on instead of waiting.
  bool detour = false;
};

/// What a run depends on, besides its scenario and its turns.
struct RunSetup {
  /// Which of a few fixed addresses the block has.
  std::uint8_t place = 0;
  /// Whether accesses to a thread's own stack take turns too.
  bool stacks_shared = false;
};

struct Schedule {
  RunSetup setup;
  std::vector<Choice> choices;
};

struct SourceLine {
  /// Empty if unknown.
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct NarratedEvent {
  /// The index of the scenario's step that made it.
  std::uint8_t step = 0;
  AccessKind action{};
  /// Set if the access lies within the block. If not, `object` names what it touched.
  std::optional<Cell> cell;
  std::string object;
  Bits before = 0;
  Bits after = 0;
  /// A CAS that did not swap, or a lock that was tried in vain.
  bool failed = false;
  bool spurious = false;
  SourceLine source;
};

struct Interleaving {
  Schedule schedule;
  /// Filled in when the schedule has run on real threads.
  std::vector<NarratedEvent> events;
  /// Whether every schedule with fewer switches was tried, and none failed.
  bool fewest_switches = false;
};

inline int switches_in(const std::vector<Choice>& turns) {
  int switches = 0;
  for (std::size_t i = 1; i < turns.size(); ++i) {
    switches += turns[i].thread != turns[i - 1].thread ? 1 : 0;
  }
  return switches;
}

}  // namespace atomverify
