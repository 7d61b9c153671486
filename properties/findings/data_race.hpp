// What ThreadSanitizer reports: two accesses, one of them plain, that nothing puts in order.
#pragma once

#include "findings/interleaving.hpp"

namespace atomverify {

struct RacingAccess {
  SourceLine source;
  /// `read` and `write` are plain; `load` and `store` atomic.
  AccessKind action{};
};

/// Ordered by source line.
using RacingAccesses = std::array<RacingAccess, 2>;

struct DataRace {
  RacingAccesses accesses;
  /// The first scenario that showed it.
  Scenario scenario;
};

}  // namespace atomverify
