#include "findings/stale_read.hpp"

#include <span>

namespace atomverify {
namespace {

using Events = std::span<const NarratedEvent>;

bool is_a_write(const NarratedEvent& event) {
  switch (event.action) {
    case AccessKind::write:
    case AccessKind::store:
    case AccessKind::update:
    case AccessKind::cas:
    case AccessKind::lock:
    case AccessKind::unlock:
    case AccessKind::split_write: return !event.failed;
    default: return false;
  }
}

bool touch_the_same(const Scenario& scenario, const NarratedEvent& one,
                    const NarratedEvent& other) {
  // A part is of the struct that its step works on.
  const auto cell_of = [&](const NarratedEvent& event) {
    return event.part ? scenario.steps.at(event.step).cell() : event.cell;
  };
  const std::optional<Cell> first = cell_of(one);
  const std::optional<Cell> second = cell_of(other);
  if (!first || !second) {
    return !one.object.empty() && one.object == other.object;
  }
  return first->overlaps(*second) && (!one.part || !other.part || one.part->overlaps(*other.part));
}

/// The newest write before which memory held what the read got.
std::optional<std::size_t> write_missed_by(const Scenario& scenario, Events events,
                                           std::size_t read) {
  const NarratedEvent& stale = events[read];
  std::optional<std::size_t> newest;
  for (std::size_t i = read; i-- > 0;) {
    const NarratedEvent& write = events[i];
    if (!is_a_write(write) || write.before == write.after ||
        !touch_the_same(scenario, write, stale)) {
      continue;
    }
    if (write.cell == stale.cell && write.before == stale.before) {
      return i;
    }
    newest = newest.value_or(i);
  }
  return newest;
}

}  // namespace

std::optional<StaleRead> stale_read_in(const Scenario& scenario, const Interleaving& interleaving) {
  const Events events(interleaving.events);
  const auto read = static_cast<std::size_t>(std::ranges::find_if(events, &NarratedEvent::stale) -
                                             events.begin());
  const auto missed = read < events.size() ? write_missed_by(scenario, events, read) : std::nullopt;
  if (!missed) {
    return std::nullopt;
  }
  const auto thread_of = [&](std::size_t i) { return scenario.steps.at(events[i].step).thread; };
  StaleRead found{read, *missed, *missed, read};
  // For each event that comes after the write: the writer's latest access that it comes after.
  std::vector<std::optional<std::size_t>> follows(read);
  for (std::size_t i = *missed; i < read; ++i) {
    if (thread_of(i) == thread_of(*missed)) {
      follows[i] = i;
      continue;
    }
    for (std::size_t earlier = *missed; earlier < i; ++earlier) {
      const bool conflict = touch_the_same(scenario, events[earlier], events[i]) &&
                            (is_a_write(events[earlier]) || is_a_write(events[i]));
      if ((conflict || thread_of(earlier) == thread_of(i)) && follows[earlier] > follows[i]) {
        follows[i] = follows[earlier];
      }
    }
    if (const auto latest = follows[i];
        latest && thread_of(i) == thread_of(read) && *latest > found.handed_over) {
      found.handed_over = *latest;
      found.taken_over = i;
    }
  }
  return found;
}

}  // namespace atomverify
