// How two results differ in what they observed.
#pragma once

#include "diff/comparison.hpp"

namespace atomverify::diff {

/// Compares what both runs examined. The exception is a finding or a warning in one result alone:
/// that is always a change, which says why if the other run could not have met it.
Changes outcome_changes(const ResultSummary& a, const ResultSummary& b);

}  // namespace atomverify::diff
