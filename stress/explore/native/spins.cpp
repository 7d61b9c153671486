#include "explore/native/spins.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/container_hash/hash.hpp>

namespace atomverify {

void SpinDetector::approach(const Access& next) {
  iterations_ = 0;
  iteration_start_ = events_.size();
  for (std::size_t i = 0; i < events_.size(); ++i) {
    if (const Access& earlier = trace_[events_[i]].access; next.repeats(earlier)) {
      ++iterations_;
      iteration_start_ = i;
      same_operands_ = same_operands(next, earlier);
    }
  }
}

bool SpinDetector::would_find_the_same() const {
  const bool busy = iterations_ >= busy_iterations;
  if (!same_operands_ && !busy) {
    return false;
  }
  const Rewound rewound = rewind(last_iteration());
  return rewound.events == last_iteration().size() && (rewound.memory_unchanged || busy);
}

std::size_t SpinDetector::signature(Location block) const {
  boost::container::small_vector<std::size_t, 32> facts;
  const std::size_t disturbed = events_.size() - undisturbed().size();
  for (std::size_t i = 0; i < events_.size(); ++i) {
    const TraceEvent& event = trace_[events_[i]];
    const std::size_t instruction =
        boost::hash_value(std::pair(event.access.code, event.access.callers));
    const Bits found =
        event.access.location.overlaps(block) ? event.before : std::min(event.before, Bits{1});
    facts.push_back(
        boost::hash_value(std::pair(instruction, static_cast<std::size_t>(found ^ found >> 64))));
    if (i >= disturbed) {
      facts.push_back(instruction);
    }
  }
  std::sort(facts.begin(), facts.end());
  return boost::hash_range(facts.begin(), std::unique(facts.begin(), facts.end()));
}

/// Goes back from the present for as long as the thread's own accesses explain what memory holds.
SpinDetector::Rewound SpinDetector::rewind(std::span<const std::size_t> events) const {
  struct Contents {
    Location location;
    Bits now;
    Bits then;
  };
  boost::container::small_vector<Contents, 8> seen;
  Rewound rewound;
  for (auto index = events.rbegin(); index != events.rend(); ++index, ++rewound.events) {
    const TraceEvent& event = trace_[*index];
    const Location location = event.access.location;
    auto contents = std::find_if(seen.begin(), seen.end(),
                                 [&](const Contents& each) { return each.location == location; });
    if (contents == seen.end()) {
      const Bits now = newest(location);
      contents = seen.insert(contents, {location, now, now});
    }
    if (contents->then != event.after) {
      break;
    }
    contents->then = event.before;
  }
  rewound.memory_unchanged = std::all_of(
      seen.begin(), seen.end(), [](const Contents& each) { return each.now == each.then; });
  return rewound;
}

}  // namespace atomverify
