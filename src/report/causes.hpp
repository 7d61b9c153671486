// One slip in a library can break dozens of pairs. This gathers the findings that have one cause.
#pragma once

#include "report/report.hpp"

namespace atomverify::doc {

/// Each finding that is not tolerated is in just one. They are in the order of their first
/// findings.
std::vector<Cause> causes_of(const Result& result);

/// The findings of a cause after its first, by id, on indented lines. Empty if there are none.
std::string further_findings_text(const Cause& cause);

}  // namespace atomverify::doc
