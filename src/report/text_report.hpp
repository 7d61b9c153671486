// The report for people.
#pragma once

#include <string>

#include "campaign/result.hpp"

namespace atomverify {

struct TextStyle {
  bool colour = false;
  /// Whether every finding gets its proof, not only the first few.
  bool all_findings = false;
};

/// Findings, verdicts and evidence. A result's error is left to the caller, for standard error.
std::string result_text(const Request& request, const Result& result, TextStyle style);

/// The overall verdict and the seed, after a table if there are several results.
std::string summary_text(const Report& report, TextStyle style);

}  // namespace atomverify
