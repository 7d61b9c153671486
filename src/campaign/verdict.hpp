// From witnesses and evidence to verdicts.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

/// Fills in the findings, and a verdict for each case and for the whole. A case passes only if
/// every engine that was asked for has its evidence.
void conclude(Result& result, const Request& request, const std::vector<Case>& cases);

}  // namespace atomverify
