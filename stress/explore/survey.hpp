// The instrumented build sees neither inline assembly nor prebuilt libraries. This finds the
// entries that use them.
#pragma once

#include <span>

#include "explore/execution.hpp"

namespace atomverify {

/// Runs one-step scenarios of one entry. Tells why exploration cannot speak for it, if it cannot.
std::optional<NotCovered> survey(Execution& execution, std::span<const Scenario> scenarios);

}  // namespace atomverify
