// Each call that tells what it found is an edge, from the value it saw to the value it left. A
// serial order exists only if the edges form one trail from the initial to the final value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "storm/breach.hpp"

namespace atomverify {

/// Edges as parallel arrays, in the order of the storm's calls.
struct Edges {
  std::vector<std::uint64_t> from;
  std::vector<std::uint64_t> to;
  /// The call that each edge stands for.
  std::vector<std::uint32_t> call;
};

struct TrailGap {
  Flaw flaw;
  std::uint64_t value = 0;
  /// How many calls replaced `value`, and how often it came to be there.
  std::uint64_t taken = 0;
  std::uint64_t given = 0;
  /// A few calls that show the flaw.
  std::vector<std::uint32_t> calls;
};

/// If no value comes twice the trail is unique, and each lane's program order is checked too. Costs
/// two integer sorts, and 32 bytes for each edge.
std::optional<TrailGap> find_gap(const Edges& edges, std::uint64_t initial, std::uint64_t final,
                                 std::size_t calls_per_lane);

}  // namespace atomverify
