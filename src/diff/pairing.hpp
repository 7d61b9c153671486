// Which result of one report answers to which of the other.
#pragma once

#include "diff/comparison.hpp"

namespace atomverify::diff {

/// Results pair by backend, subject and memory. The rest pair by a part of that, if it singles out
/// one result in each report; so two lone results pair whatever their names. A's order is kept.
std::vector<ResultPair> pair_results(const ReportSummary& a, const ReportSummary& b);

}  // namespace atomverify::diff
