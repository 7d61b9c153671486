#include "storm/trail.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace atomverify {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

constexpr int digit_bits = 9;
constexpr std::uint64_t digit_mask = (1 << digit_bits) - 1;

/// Copies `from` to `to` in the order of one digit, and returns where each digit's run ends.
std::array<std::uint32_t, digit_mask + 1> scatter(std::span<const EdgeEnd> from,
                                                  std::span<EdgeEnd> to, int shift) {
  std::array<std::uint32_t, digit_mask + 1> place{};
  for (const EdgeEnd& end : from) {
    ++place[end.value >> shift & digit_mask];
  }
  std::exclusive_scan(place.begin(), place.end(), place.begin(), 0U);
  for (const EdgeEnd& end : from) {
    to[place[end.value >> shift & digit_mask]++] = end;
  }
  return place;
}

/// Stable, so the ends of one value stay in the order of their calls. It sorts only on the bits in
/// which values differ, and on pieces that fit the cache, so it is several times faster than a
/// general sort. Returns whichever of the two spans holds the result.
std::span<EdgeEnd> radix_sort(std::span<EdgeEnd> ends, std::span<EdgeEnd> spare) {
  constexpr std::size_t fits_cache = 1 << 16;
  std::uint64_t varying = 0;
  for (const EdgeEnd& end : ends) {
    varying |= end.value ^ ends.front().value;
  }
  if (ends.size() > fits_cache && varying > digit_mask) {
    std::uint32_t first = 0;
    for (const std::uint32_t last :
         scatter(ends, spare, static_cast<int>(std::bit_width(varying)) - digit_bits)) {
      const auto piece = spare.subspan(first, last - first);
      if (const auto sorted = radix_sort(piece, ends.subspan(first, piece.size()));
          sorted.data() != piece.data()) {
        std::ranges::copy(sorted, piece.begin());
      }
      first = last;
    }
    return spare;
  }
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    scatter(ends, spare, shift);
    std::swap(ends, spare);
    varying &= ~(digit_mask << shift);
  }
  return ends;
}

/// The calls that have this value at one end, ascending.
std::vector<std::uint32_t> calls_at(const std::vector<EdgeEnd>& ends, std::uint64_t value) {
  std::vector<std::uint32_t> calls;
  for (const EdgeEnd& end : ends) {
    if (end.value == value) {
      calls.push_back(std::uint32_t{end.call});
    }
  }
  return calls;
}

}  // namespace

Trail::Trail(std::size_t calls) : closing_(static_cast<std::uint32_t>(calls)) {
  starts_.reserve(calls + 1);
  stops_.reserve(calls + 1);
}

std::optional<TrailBreak> Trail::find_break(std::uint64_t initial, std::uint64_t final,
                                            std::size_t calls_per_thread) && {
  add(closing_, final, initial);
  {
    std::vector<EdgeEnd> spare(starts_.size());
    for (std::vector<EdgeEnd>* ends : {&starts_, &stops_}) {
      if (radix_sort(*ends, spare).data() == spare.data()) {
        ends->swap(spare);
      }
    }
  }
  if (auto broken = find_imbalance()) {
    return broken;
  }
  number_values();
  const auto places = unique_places();
  return places ? check_order(*places, calls_per_thread) : check_connected();
}

/// In a circuit every value is left as often as it is reached.
std::optional<TrailBreak> Trail::find_imbalance() const {
  std::size_t stop = 0;
  for (const EdgeEnd& start : starts_) {
    while (stop < stops_.size() && stops_[stop].value < start.value) {
      ++stop;
    }
    if (stop == stops_.size() || stops_[stop].value != start.value) {
      return break_at(Anomaly::value_reused, start.value);
    }
    ++stop;
  }
  return std::nullopt;
}

/// Being balanced, both lists have each value at the same positions. The first is its number.
void Trail::number_values() {
  links_.assign(std::size_t{closing_} + 1, {none, none});
  std::uint32_t number = 0;
  for (std::uint32_t i = 0; i < starts_.size(); ++i) {
    number = starts_[i].value == starts_[number].value ? number : i;
    links_[starts_[i].call].from = number;
    links_[stops_[i].call].to = number;
  }
}

/// Each value's place on the trail, from 1, if no value is left twice. 0 is off the trail.
std::optional<std::vector<std::uint32_t>> Trail::unique_places() const {
  std::vector<std::uint32_t> next(starts_.size(), none);
  for (const Link& link : links_) {
    const bool moves_on = link.from != link.to || &link == &links_.back();
    if (moves_on && std::exchange(next[link.from], link.to) != none) {
      return std::nullopt;
    }
  }
  std::vector<std::uint32_t> places(starts_.size(), 0);
  std::uint32_t place = 0;
  for (std::uint32_t value = links_.back().to; places[value] == 0; value = next[value]) {
    places[value] = ++place;
  }
  return places;
}

std::optional<TrailBreak> Trail::check_order(const std::vector<std::uint32_t>& places,
                                             std::size_t calls_per_thread) const {
  std::uint32_t previous = none;
  for (std::uint32_t call = 0; call < closing_; ++call) {
    const std::uint32_t from = links_[call].from;
    if (from == none) {
      continue;
    }
    if (places[from] == 0) {
      return break_at(Anomaly::value_unreached, starts_[from].value);
    }
    if (previous != none && places[links_[previous].to] > places[from] &&
        previous / calls_per_thread == call / calls_per_thread) {
      return TrailBreak{.anomaly = Anomaly::out_of_order,
                        .value = starts_[from].value,
                        .calls = {previous, call}};
    }
    previous = call;
  }
  return std::nullopt;
}

std::optional<TrailBreak> Trail::check_connected() const {
  std::vector<std::uint32_t> parent(starts_.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t value) {
    while (parent[value] != value) {
      value = parent[value] = parent[parent[value]];
    }
    return value;
  };
  for (const Link& link : links_) {
    if (link.from != none) {
      const std::uint32_t one = root(link.from);
      const std::uint32_t other = root(link.to);
      parent[std::max(one, other)] = std::min(one, other);
    }
  }
  const std::uint32_t home = root(links_.back().to);
  for (const Link& link : links_) {
    if (link.from != none && root(link.from) != home) {
      return break_at(Anomaly::value_unreached, starts_[link.from].value);
    }
  }
  return std::nullopt;
}

/// Shows calls that replaced the value and calls that left it, or else some that only read it.
TrailBreak Trail::break_at(Anomaly anomaly, std::uint64_t value) const {
  const std::vector<std::uint32_t> saw = calls_at(starts_, value);
  const std::vector<std::uint32_t> left = calls_at(stops_, value);
  std::vector<std::uint32_t> takers;
  std::vector<std::uint32_t> givers;
  std::ranges::set_difference(saw, left, std::back_inserter(takers));
  std::ranges::set_difference(left, saw, std::back_inserter(givers));
  TrailBreak broken{anomaly, value, takers.size(), givers.size(), {}};
  const auto show = [&](const std::vector<std::uint32_t>& calls) {
    constexpr std::size_t shown = 3;
    std::copy_if(calls.begin(), calls.begin() + static_cast<int>(std::min(shown, calls.size())),
                 std::back_inserter(broken.calls),
                 [&](std::uint32_t call) { return call != closing_; });
  };
  show(takers);
  show(givers);
  if (broken.calls.empty()) {
    show(saw);
  }
  return broken;
}

}  // namespace atomverify
