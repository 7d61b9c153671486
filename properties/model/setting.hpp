// What a scenario may ask for besides its calls: where its block lies, what the subject has been
// through before, and a thread that keeps on calling. Only exploration can provide these.
#pragma once

#include <optional>

#include "model/names.hpp"
#include "model/value.hpp"

namespace atomverify {

enum class Boundary : std::uint8_t { none, cache_line, page };

template <>
struct Naming<Boundary> {
  static constexpr std::array names{"none", "cache-line", "page"};
};

inline constexpr std::uint32_t widest_gap = 1 << 24;

/// Where the block lies. It is cut in two parts, of which either may be empty, and never through a
/// cell. Calls on cells that do not overlap are independent, so the oracle need not know of it.
struct BlockSite {
  /// What the first part ends at. If a page, and a part is empty, nothing is mapped on that side.
  Boundary boundary = Boundary::none;
  /// The size of the first part.
  std::uint8_t cut = 0;
  /// The bytes between the parts, which keep each cell aligned.
  std::uint32_t gap = 0;

  bool operator==(const BlockSite&) const = default;
};
ATOMVERIFY_MEMBERS(BlockSite, boundary, cut, gap)

inline constexpr std::uint32_t longest_history = 1 << 17;

enum class Interference : std::uint8_t { every_lap, one_window };

template <>
struct Naming<Interference> {
  static constexpr std::array names{"every-lap", "one-window"};
};

/// Of two threads of one step, the second repeats its step, to starve the first one's lone call.
/// It starts no further call once that has returned. See oracle/series.hpp.
struct Series {
  Interference interference{};
  /// At most.
  std::uint32_t calls = 0;
  /// The calls take the cell from this number on, by steps of `stride`. With 0 they are all alike.
  int start = 0;
  int stride = 0;
  /// The count starts again after so many calls. 0 for never.
  std::uint32_t period = 0;
  /// Whether both halves of an integer hold the count.
  bool in_each_half = false;

  bool operator==(const Series&) const = default;
};
ATOMVERIFY_MEMBERS(Series, interference, calls, start, stride, period, in_each_half)

struct Setting {
  std::optional<BlockSite> site;
  /// If set, the subject has just been set up, and thread 0 has since made the first step so many
  /// times, each on the initial value. So 0 is first use. If not set, the subject is warm.
  std::optional<std::uint32_t> age;
  std::optional<Series> series;

  bool operator==(const Setting&) const = default;
};
ATOMVERIFY_MEMBERS(Setting, site, age, series)

}  // namespace atomverify
