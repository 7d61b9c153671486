// Holds a result's findings against those that the user knows of.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

/// Gives each finding that an expectation covers whole its reason.
void mark_expected(const Request& request, Result& result);

/// The expectations whose finding this run looked for, and did not find.
std::vector<Expectation> gone_expectations(const Request& request, const Result& result);

}  // namespace atomverify
