#include "explore/native/spins.hpp"

#include <boost/container/small_vector.hpp>

#include "model/hashing.hpp"

namespace atomverify {
namespace {

std::uint64_t mixed(std::uint64_t word) {
  const Bits product = Bits{word} * golden_ratio;
  return static_cast<std::uint64_t>(product ^ product >> 64);
}

}  // namespace

void SpinDetector::approach(const Access& next) {
  iterations_ = 0;
  iteration_start_ = events_.size();
  for (std::size_t i = events_.size(); i-- > 0 && iterations_ < busy_iterations;) {
    if (const Access& earlier = trace_[events_[i]].access;
        next.repeats(earlier) && ++iterations_ == 1) {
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
  // A sum over a set, so that neither order nor repetition counts.
  boost::container::small_vector<std::uint64_t, 32> facts;
  std::uint64_t sum = 0;
  const auto add = [&](std::uint64_t fact) {
    if (std::find(facts.begin(), facts.end(), fact) == facts.end()) {
      facts.push_back(fact);
      sum += mixed(fact);
    }
  };
  const std::size_t disturbed = events_.size() - undisturbed().size();
  // Only a starved call has more events than this.
  constexpr std::size_t most_events = 512;
  for (std::size_t i = events_.size() - std::min(events_.size(), most_events); i < events_.size();
       ++i) {
    const TraceEvent& event = trace_[events_[i]];
    const std::uint64_t instruction =
        mixed(mixed(reinterpret_cast<std::uintptr_t>(event.access.code)) + event.access.callers);
    const Bits found =
        event.access.location.overlaps(block) ? event.before : std::min(event.before, Bits{1});
    add(mixed(instruction + static_cast<std::uint64_t>(found >> 64)) +
        static_cast<std::uint64_t>(found));
    if (i >= disturbed) {
      add(instruction);
    }
  }
  return sum;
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
