// A depth-first search through the schedules of one scenario.
#pragma once

#include <limits>

#include "explore/execution.hpp"

namespace atomverify {

enum class Pruning : std::uint8_t {
  none,
  /// Of schedules that differ only in the order of turns that commute, one is enough.
  sleep_sets,
};

struct SearchLimits {
  Pruning pruning = Pruning::sleep_sets;
  /// Covers every schedule with up to so many switches; not to be combined with pruning.
  int switches = std::numeric_limits<int>::max();
  std::uint64_t schedules = std::numeric_limits<std::uint64_t>::max();
};

enum class SearchEnd : std::uint8_t {
  exhausted,
  stopped,       ///< By the visitor.
  too_large,     ///< Too many schedules, or one too long.
  unrepeatable,  ///< The same turns led to different code.
};

struct SearchResult {
  SearchEnd end{};
  std::uint64_t schedules = 0;
};

/// Is shown each run while the execution still holds it. Returns whether to stop.
using RunVisitor = std::function<bool(RunEnd)>;

SearchResult search(Execution& execution, const Scenario& scenario, RunSetup setup,
                    const SearchLimits& limits, const RunVisitor& visit);

}  // namespace atomverify
