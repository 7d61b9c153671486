// One order of the threads' accesses: how to bring it about, and how to tell it to a reader.
#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "findings/source_line.hpp"
#include "model/names.hpp"
#include "model/scenario.hpp"
#include "oracle/series.hpp"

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
  spin,        ///< Many iterations of a loop, with no other thread in between.
  wait,        ///< Where a deadlocked thread stays.
  split_read,  ///< The two halves of an atomic whose scope leaves out another thread.
  split_write,
  collective,  ///< An instruction of several lanes, such as a shuffle.
  fence,
};

template <>
struct Naming<AccessKind> {
  static constexpr std::array names{"read",       "write",       "load",       "store", "update",
                                    "cas",        "lock",        "unlock",     "spin",  "wait",
                                    "split-read", "split-write", "collective", "fence"};
};

/// Which stale reads exploration may inject, from the fewest to the most.
enum class MemoryModel : std::uint8_t {
  sc,      ///< None.
  native,  ///< As `cpp`, but compiler barriers and volatile accesses order everything.
  cpp,
};

template <>
struct Naming<MemoryModel> {
  static constexpr std::array names{"sc", "native", "c++"};
};

/// The bounds of exploration: choices in one run, accesses in one spin, schedules of one scenario.
inline constexpr std::size_t max_choices = 4096;
inline constexpr std::uint64_t longest_spin = 10'000;
inline constexpr std::uint64_t max_schedules = 100'000;

enum class ChoiceKind : std::uint16_t {
  access,            ///< The thread makes its next access.
  spurious_failure,  ///< Its weak CAS fails for no reason.
  spin,              ///< It spins on, instead of waiting for another thread.
  active_mask,       ///< The lanes of `which` read their mask together.
  stale_read,        ///< Its read gets an older value, which the machine knows by `which`.
};

/// One decision of the scheduler.
struct Choice {
  /// The thread; of lanes that go together, the first.
  std::uint16_t who = 0;
  ChoiceKind kind{};
  /// Which of several of that kind, such as a mask of lanes, or the write that a read takes.
  std::uint32_t which = 0;

  bool operator==(const Choice&) const = default;
};
ATOMVERIFY_MEMBERS(Choice, who, kind, which)

/// In a finished schedule, the `which` of a spin that was in vain.
inline constexpr std::uint32_t in_vain = 1;

/// What a run depends on, besides its scenario and its choices.
struct RunSetup {
  /// Which of the machine's placements the block and the threads have.
  std::uint8_t place = 0;
  /// Whether accesses to a thread's own stack are scheduled too.
  bool stacks_shared = false;
  MemoryModel model = MemoryModel::sc;
};
ATOMVERIFY_MEMBERS(RunSetup, place, stacks_shared, model)

struct Schedule {
  RunSetup setup;
  std::vector<Choice> choices;
};
ATOMVERIFY_MEMBERS(Schedule, setup, choices)

struct NarratedEvent {
  /// The index of the scenario's step that made it.
  std::uint8_t step = 0;
  AccessKind action{};
  /// Set if the access lies within the block. If not, `object` names what it touched.
  std::optional<Cell> cell;
  std::string object;
  Bits before = 0;
  Bits after = 0;
  /// A CAS that did not swap, a lock that was tried in vain, or a shuffle from an absent lane.
  bool failed = false;
  bool spurious = false;
  SourceLine source;
  /// Set for what is no access: a collective, or a wait at one.
  std::string instruction;
  /// The lanes that take part, or that are waited for.
  std::uint32_t lanes = 0;
  /// Whether `after` is what the instruction gave.
  bool gives_value = false;
  /// Set if another lane of the thread's warp made it, in a `whole_warp` call.
  std::optional<std::uint8_t> by_lane;
  /// Set if it touched only these bytes of a coded struct. `before` and `after` are their codes.
  std::optional<Cell> part;
  /// A read that missed a write. `before` and `after` are what it got.
  bool stale = false;
  /// Which call of a series made it; without its reply. Those of most calls are left out.
  std::optional<SeriesCall> in_series;
};
ATOMVERIFY_MEMBERS(NarratedEvent, step, action, cell, object, before, after, failed, spurious,
                   source, instruction, lanes, gives_value, by_lane, part, stale, in_series)

/// Where a thread is on a GPU.
struct Position {
  unsigned block = 0;
  unsigned warp = 0;
  unsigned lane = 0;
};
ATOMVERIFY_MEMBERS(Position, block, warp, lane)

enum class LatitudeKind : std::uint8_t { narrow_scope, divergence };

template <>
struct Naming<LatitudeKind> {
  static constexpr std::array names{"narrow-scope", "divergence"};
};

/// A freedom that the ISA gives and that a failure needs, but that a given card may never take.
struct Latitude {
  LatitudeKind kind{};
  SourceLine source;
};
ATOMVERIFY_MEMBERS(Latitude, kind, source)

struct Interleaving {
  Schedule schedule;
  /// Filled in when the schedule has been confirmed.
  std::vector<NarratedEvent> events;
  /// Whether every schedule with fewer switches was tried, and none failed.
  bool fewest_switches = false;
  /// For each thread, if they are a GPU's.
  std::vector<Position> positions;
  std::optional<Latitude> latitude;
  /// With a stale read: code of the module that may order memory unseen, if it has any.
  std::string unseen_order;
};
ATOMVERIFY_MEMBERS(Interleaving, schedule, events, fewest_switches, positions, latitude,
                   unseen_order)

/// Whether what the schedule shows rests on a memory model.
inline bool has_stale_read(const Schedule& schedule) {
  return std::ranges::count(schedule.choices, ChoiceKind::stale_read, &Choice::kind) > 0;
}

/// Whether what it shows is only a warning in a run under `model`.
inline bool is_in_doubt(const Interleaving& interleaving, MemoryModel model) {
  return has_stale_read(interleaving.schedule) &&
         (interleaving.schedule.setup.model > model || !interleaving.unseen_order.empty());
}

inline int switches_in(const std::vector<Choice>& choices) {
  int switches = 0;
  for (std::size_t i = 1; i < choices.size(); ++i) {
    switches += choices[i].who != choices[i - 1].who ? 1 : 0;
  }
  return switches;
}

}  // namespace atomverify
