// Tells a run to a reader.
#pragma once

#include "explore/execution.hpp"
#include "host/symbols.hpp"

namespace atomverify {

/// The moves of a run that kept its callers, less the plain accesses that concern one thread only.
std::vector<NarratedEvent> narrate(const Execution& execution, const Scenario& scenario,
                                   const Symbols& symbols);

}  // namespace atomverify
