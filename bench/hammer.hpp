// The test that atomics libraries usually ship, as a baseline: each of two threads repeats one
// operation on one cell with small positive operands, and only the final value is checked.
#pragma once

#include <array>
#include <limits>

#include "engines/plan.hpp"

namespace atomverify::bench {

enum class HammerEnd : std::uint8_t { missed, caught, hung, crashed };

struct Hammering {
  HammerEnd end{};
  /// From the start of the first round to the end of the last.
  Seconds time{};
};

struct HammerLimits {
  int rounds = std::numeric_limits<int>::max();
  Seconds time = Seconds::max();
};

/// Loads the module in a child process, which may hang or crash. Thread n calls `entries[n]`.
Hammering hammer(const std::string& module, Backend backend, std::array<EntryIndex, 2> entries,
                 HammerLimits limits);

}  // namespace atomverify::bench
