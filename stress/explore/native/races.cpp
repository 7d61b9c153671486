#include "explore/native/races.hpp"

#include <boost/container/small_vector.hpp>

namespace atomverify {
namespace {

/// By thread: its events below this index have happened before.
using VectorClock = std::array<std::uint32_t, max_threads>;

struct ClockedEvent {
  Location location;
  std::size_t thread = 0;
  /// In any order, and in this one.
  bool may_write = false;
  bool wrote = false;
  VectorClock clock{};
};

bool would_have_waited(const Trace& trace, const IdleLaps& laps, std::size_t event,
                       std::size_t in_place_of) {
  const Access& access = trace[event].access;
  const TraceEvent& earlier = trace[in_place_of];
  if (access.location != earlier.access.location) {
    return false;
  }
  return access.action == AccessKind::lock ? access.mode != LockMode::shared && !access.may_fail &&
                                                 earlier.access.action == AccessKind::unlock
                                           : laps.would_have_waited(event, earlier.before);
}

}  // namespace

std::vector<bool> find_contested(const Trace& trace, const Scenario& scenario,
                                 const IdleLaps& laps) {
  std::vector<bool> contested(trace.size());
  std::array<VectorClock, max_threads> clocks{};
  boost::container::small_vector<ClockedEvent, 64> events;
  for (std::uint32_t index = 0; index < trace.size(); ++index) {
    const TraceEvent& made = trace[index];
    const std::size_t thread = scenario.steps[made.step].thread;
    const VectorClock before = clocks[thread];
    ClockedEvent event{made.access.location, thread,
                       !only_reads(made.access.action) || laps.opens_a_lap(made.access),
                       made.before != made.after, before};
    contested[index] =
        made.access.action == AccessKind::spin || laps.would_have_waited(index, made.before);
    for (std::uint32_t earlier = 0; earlier < index; ++earlier) {
      const ClockedEvent& other = events[earlier];
      if (earlier < before[other.thread] || !(event.may_write || other.may_write) ||
          !event.location.overlaps(other.location)) {
        continue;
      }
      if (!contested[earlier] && !would_have_waited(trace, laps, index, earlier)) {
        contested[earlier] = true;
      }
      for (std::size_t each = 0; (event.wrote || other.wrote) && each < max_threads; ++each) {
        event.clock[each] = std::max(event.clock[each], other.clock[each]);
      }
    }
    event.clock[thread] = index + 1;
    clocks[thread] = event.clock;
    events.push_back(event);
  }
  return contested;
}

}  // namespace atomverify
