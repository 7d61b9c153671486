#include "storm/trail.hpp"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <utility>

namespace atomverify {
namespace {

constexpr std::size_t shown_calls = 6;

#pragma pack(push, 4)
struct End {
  std::uint64_t value;
  std::uint32_t edge;
};
#pragma pack(pop)

/// The closing edge, from the final to the initial value, makes the trail a circuit. It has the
/// number after the last real edge.
std::vector<End> sorted_ends(const std::vector<std::uint64_t>& values, std::uint64_t closing) {
  std::vector<End> ends;
  ends.reserve(values.size() + 1);
  for (const std::uint64_t value : values) {
    ends.push_back({value, static_cast<std::uint32_t>(ends.size())});
  }
  ends.push_back({closing, static_cast<std::uint32_t>(values.size())});
  boost::sort::spreadsort::integer_sort(
      ends.begin(), ends.end(), [](const End& end, unsigned shift) { return end.value >> shift; },
      [](const End& left, const End& right) { return left.value < right.value; });
  return ends;
}

class TrailCheck {
 public:
  TrailCheck(const Edges& edges, std::uint64_t initial, std::uint64_t final)
      : edges_(edges),
        closing_(static_cast<std::uint32_t>(edges.from.size())),
        initial_(initial),
        final_(final),
        starts_(sorted_ends(edges.from, final)),
        stops_(sorted_ends(edges.to, initial)) {}

  /// In a circuit every value is left as often as it is reached.
  [[nodiscard]] std::optional<TrailGap> find_imbalance() const {
    std::size_t stop = 0;
    for (const End& start : starts_) {
      while (stop < stops_.size() && stops_[stop].value < start.value) {
        ++stop;
      }
      if (stop == stops_.size() || stops_[stop].value != start.value) {
        return gap_at(Flaw::value_reused, start.value);
      }
      ++stop;
    }
    return std::nullopt;
  }

  /// Numbers the values. Being balanced, both lists have each value at the same positions.
  void number_values() {
    from_.resize(starts_.size());
    to_.resize(starts_.size());
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      values_ += i > 0 && starts_[i].value != starts_[i - 1].value ? 1 : 0;
      from_[starts_[i].edge] = values_;
      to_[stops_[i].edge] = values_;
    }
    ++values_;
    starts_ = std::vector<End>();
    stops_ = std::vector<End>();
  }

  /// Each value's place on the trail, from 1, if no value is left twice. 0 is off the trail.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> unique_places() const {
    constexpr std::uint32_t none = UINT32_MAX;
    std::vector<std::uint32_t> next(values_, none);
    for (std::uint32_t edge = 0; edge <= closing_; ++edge) {
      if ((from_[edge] != to_[edge] || edge == closing_) &&
          std::exchange(next[from_[edge]], to_[edge]) != none) {
        return std::nullopt;
      }
    }
    std::vector<std::uint32_t> places(values_, 0);
    std::uint32_t place = 0;
    for (std::uint32_t value = to_[closing_]; places[value] == 0; value = next[value]) {
      places[value] = ++place;
    }
    return places;
  }

  [[nodiscard]] std::optional<TrailGap> check_order(const std::vector<std::uint32_t>& places,
                                                    std::size_t calls_per_lane) const {
    for (std::uint32_t edge = 0; edge < closing_; ++edge) {
      if (places[from_[edge]] == 0) {
        return gap_at(Flaw::value_unreached, edges_.from[edge]);
      }
      if (edge > 0 && places[to_[edge - 1]] > places[from_[edge]] &&
          edges_.call[edge - 1] / calls_per_lane == edges_.call[edge] / calls_per_lane) {
        return TrailGap{.flaw = Flaw::out_of_order,
                        .value = edges_.from[edge],
                        .calls = {edges_.call[edge - 1], edges_.call[edge]}};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<TrailGap> check_connected() const {
    std::vector<std::uint32_t> parent(values_);
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t value) {
      while (parent[value] != value) {
        value = parent[value] = parent[parent[value]];
      }
      return value;
    };
    for (std::uint32_t edge = 0; edge < closing_; ++edge) {
      const std::uint32_t one = root(from_[edge]);
      const std::uint32_t other = root(to_[edge]);
      parent[std::max(one, other)] = std::min(one, other);
    }
    const std::uint32_t home = root(to_[closing_]);
    for (std::uint32_t edge = 0; edge < closing_; ++edge) {
      if (root(from_[edge]) != home) {
        return gap_at(Flaw::value_unreached, edges_.from[edge]);
      }
    }
    return std::nullopt;
  }

 private:
  /// Shows the calls that replaced the value, then those that left it, then those that read it.
  [[nodiscard]] TrailGap gap_at(Flaw flaw, std::uint64_t value) const {
    TrailGap gap{flaw, value, final_ == value ? 1U : 0U, initial_ == value ? 1U : 0U, {}};
    std::array<std::vector<std::uint32_t>, 3> kinds;
    for (std::uint32_t edge = 0; edge < closing_; ++edge) {
      const bool saw = edges_.from[edge] == value;
      const bool left = edges_.to[edge] == value;
      gap.taken += saw && !left ? 1 : 0;
      gap.given += left && !saw ? 1 : 0;
      auto& kind = kinds.at(saw && left ? 2 : (saw ? 0 : 1));
      if ((saw || left) && kind.size() < shown_calls / 2) {
        kind.push_back(edges_.call[edge]);
      }
    }
    gap.calls = kinds[0];
    gap.calls.insert(gap.calls.end(), kinds[1].begin(), kinds[1].end());
    if (gap.calls.empty()) {
      gap.calls = kinds[2];
    }
    return gap;
  }

  const Edges& edges_;
  std::uint32_t closing_;
  std::uint64_t initial_;
  std::uint64_t final_;
  std::vector<End> starts_;
  std::vector<End> stops_;
  /// The numbers of each edge's values.
  std::vector<std::uint32_t> from_;
  std::vector<std::uint32_t> to_;
  std::uint32_t values_ = 0;
};

}  // namespace

std::optional<TrailGap> find_gap(const Edges& edges, std::uint64_t initial, std::uint64_t final,
                                 std::size_t calls_per_lane) {
  TrailCheck check(edges, initial, final);
  if (auto gap = check.find_imbalance()) {
    return gap;
  }
  check.number_values();
  const auto places = check.unique_places();
  return places ? check.check_order(*places, calls_per_lane) : check.check_connected();
}

}  // namespace atomverify
