#include "explore/native/blind_spots.hpp"

#include <bit>

#include "explore/native/machine.hpp"

namespace atomverify {
namespace {

const char* reason_for(BlindSpot spot) {
  switch (spot) {
    case BlindSpot::unannounced_write:
      return NativeMachine::subject_has_threads
                 ? "it changes memory on a thread of its own, by inline assembly or in a prebuilt "
                   "library"
                 : "it changes memory by inline assembly or in a prebuilt library";
    case BlindSpot::unannounced_read:
      return "it reads its cell by inline assembly, in a prebuilt library, or as a struct that g++ "
             "passes by value";
    case BlindSpot::no_access: return "it makes no access to its cell that can be seen";
    case BlindSpot::wide_access:
      return "a plain access of more than 8 bytes races, and tearing cannot be explored";
    case BlindSpot::within_double_word:
      return "libatomic updates it as a part of 16 bytes, by code that cannot be seen";
    case BlindSpot::lock_kept: return "it takes a lock, and cannot be seen to release it";
    case BlindSpot::condition_variable: return "it waits on a condition variable";
    case BlindSpot::timed_spin: break;
  }
  return "it waits by the clock, and time is not explored";
}

/// What the subject's own memory held when it was last seen.
class Recollection {
 public:
  /// Whether each access of the last run found what the one before had left.
  bool follows(const NativeMachine& machine) {
    bool consistent = true;
    for (const TraceEvent& event : machine.trace()) {
      const Location location = event.access.location;
      if (location.overlaps(machine.block()) || machine.is_on_a_stack(location) ||
          event.access.action == AccessKind::spin) {
        continue;
      }
      std::erase_if(values_, [&](const auto& known) {
        consistent = consistent && (known.first != location || known.second == event.before);
        return location.overlaps(known.first);
      });
      // g++ makes the copy of a struct only after it has announced the read as well.
      const bool may_come_later =
          event.access.action == AccessKind::write && event.before == event.after &&
          (location.size > sizeof(void*) || !std::has_single_bit(location.size));
      if (!may_come_later) {
        values_.emplace_back(location, event.after);
      }
    }
    return consistent;
  }

 private:
  std::vector<std::pair<Location, Bits>> values_;
};

}  // namespace

NotCovered not_covered(BlindSpot spot, EntryIndex entry) { return {{}, {entry}, reason_for(spot)}; }

std::optional<NotCovered> blind_spot_of(NativeMachine& machine, std::span<const Scenario> solos,
                                        Deadline deadline) {
  const EntryIndex entry = solos.front().steps.front().entry;
  bool touched = false;
  for (const Scenario& scenario : solos) {
    const auto completes = [&](bool scrambled) {
      Scheduler scheduler;
      machine.load(scenario, {.deadline = deadline, .scrambled = scrambled});
      RunEnd end = machine.run(scheduler);
      end = end == RunEnd::setup_changed ? machine.run(scheduler) : end;
      return end == RunEnd::completed;
    };
    // The first run may set things up.
    if (!completes(false)) {
      continue;
    }
    if (machine.blind_spot()) {
      return machine.blind_spot();
    }
    touched = touched || std::ranges::any_of(machine.trace(), [&](const TraceEvent& event) {
                return event.access.location.overlaps(machine.block());
              });
    Recollection recollection;
    completes(false);
    const Outcome plain = machine.outcome();
    const bool consistent = recollection.follows(machine);
    completes(true);
    if (deadline.passed()) {
      break;
    }
    if (!consistent || !recollection.follows(machine) || machine.blind_spot()) {
      return not_covered(BlindSpot::unannounced_write, entry);
    }
    if (machine.outcome() != plain) {
      return not_covered(BlindSpot::unannounced_read, entry);
    }
  }
  return touched || deadline.passed() ? std::nullopt
                                      : std::optional(not_covered(BlindSpot::no_access, entry));
}

}  // namespace atomverify
