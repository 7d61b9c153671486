// Whether the absence of a fault from a result means anything.
#pragma once

#include <optional>

#include "diff/summary.hpp"

namespace atomverify::diff {

/// Why the run behind `result` could not have met the fault, or nothing if it could have.
std::optional<std::string> why_untested(const std::string& id, const Fault& fault,
                                        const ResultSummary& result);

}  // namespace atomverify::diff
