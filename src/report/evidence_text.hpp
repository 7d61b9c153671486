// What each engine did, and what it could not see.
#pragma once

#include <string>
#include <vector>

#include "campaign/result.hpp"

namespace atomverify {

struct EvidenceRow {
  /// Empty if the row continues the one before.
  std::string label;
  std::string text;
};

std::vector<EvidenceRow> evidence_rows(const Request& request, const Result& result);

/// One sentence for each thing that the result's pass does and does not say.
std::string what_a_pass_means(const Result& result);

}  // namespace atomverify
