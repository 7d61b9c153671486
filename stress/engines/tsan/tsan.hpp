// The real ThreadSanitizer, watching the stress engine's scenarios on the backend's threads.
#pragma once

#include "findings/evidence.hpp"

namespace atomverify {

struct TsanEvidence {
  PairCount pairs;
  PairCount pairs_watched;
  std::uint64_t scenarios = 0;
  /// Whether the sanitizer reported a race that the harness made on purpose.
  bool control_caught = false;
};
ATOMVERIFY_MEMBERS(TsanEvidence, pairs, pairs_watched, scenarios, control_caught)

}  // namespace atomverify
