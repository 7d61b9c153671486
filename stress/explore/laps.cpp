#include "explore/laps.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/container_hash/hash.hpp>

namespace atomverify {
namespace {

bool same_operands(const Access& left, const Access& right) {
  return left.operands.a == right.operands.a && left.operands.b == right.operands.b;
}

}  // namespace

void Laps::approach(const Access& next) {
  laps_ = 0;
  lap_start_ = visits_.size();
  for (std::size_t i = 0; i < visits_.size(); ++i) {
    if (const Access& earlier = trace_[visits_[i]].access; next.repeats(earlier)) {
      ++laps_;
      lap_start_ = i;
      same_operands_ = same_operands(next, earlier);
    }
  }
}

bool Laps::is_undisturbed_lap() const {
  if (!same_operands_ && laps_ < busy_laps) {
    return false;
  }
  const Rewound rewound = rewind(last_lap());
  return rewound.visits == last_lap().size() && (rewound.memory_unchanged || laps_ >= busy_laps);
}

std::span<const std::size_t> Laps::undisturbed() const {
  return std::span(visits_).last(rewind(visits_).visits);
}

std::optional<std::size_t> Laps::repeated(std::span<const std::size_t> visits,
                                          const Access& next) const {
  for (auto visit = visits.rbegin(); visit != visits.rend(); ++visit) {
    const Access& earlier = trace_[*visit].access;
    if (next.repeats(earlier) && (same_operands(next, earlier) || laps_ >= busy_laps)) {
      return *visit;
    }
  }
  return std::nullopt;
}

std::uintptr_t Laps::signature() const {
  boost::container::small_vector<std::size_t, 16> instructions;
  for (const std::size_t visit : undisturbed()) {
    const Access& access = trace_[visit].access;
    instructions.push_back(boost::hash_value(std::pair(access.code, access.callers)));
  }
  std::sort(instructions.begin(), instructions.end());
  return boost::hash_range(instructions.begin(),
                           std::unique(instructions.begin(), instructions.end()));
}

/// Goes back from the present for as long as the thread's own accesses explain what memory holds.
Laps::Rewound Laps::rewind(std::span<const std::size_t> visits) const {
  struct Place {
    const Access* access;
    Bits now;
    Bits then;
  };
  boost::container::small_vector<Place, 8> places;
  Rewound rewound;
  for (auto index = visits.rbegin(); index != visits.rend(); ++index, ++rewound.visits) {
    const Visit& visit = trace_[*index];
    auto place = std::find_if(places.begin(), places.end(), [&](const Place& each) {
      return each.access->address == visit.access.address && each.access->size == visit.access.size;
    });
    if (place == places.end()) {
      const Bits now = visit.access.peek();
      place = places.insert(place, {&visit.access, now, now});
    }
    if (place->then != visit.after) {
      break;
    }
    place->then = visit.before;
  }
  rewound.memory_unchanged = std::all_of(places.begin(), places.end(),
                                         [](const Place& each) { return each.now == each.then; });
  return rewound;
}

}  // namespace atomverify
