// The forms that a report is written in.
#pragma once

#include "report/expectations.hpp"

namespace atomverify::doc {

/// JUnit XML that has a failure or an error whenever the report does not pass.
std::string junit_text(const Report& report);

/// One page that needs no other file. Its script draws it from the report's JSON.
std::string html_page(const Report& report);

/// A file that an option asks for.
struct Format {
  const char* option;
  const char* help;
  std::string (*render)(const Report&);
};

inline constexpr std::array formats{
    Format{"--json", "Also write JSON; - writes only JSON, to standard output", json_text},
    Format{"--junit", "Also write JUnit XML", junit_text},
    Format{"--html", "Also write one self-contained page", html_page}};

/// Workflow commands, one a line. Files inside $GITHUB_WORKSPACE are named relative to it.
std::string github_annotations(const Report& report);

/// Markdown to append to $GITHUB_STEP_SUMMARY, cut short to stay within GitHub's limit.
std::string github_summary(const Report& report);

struct TextStyle {
  bool colour = false;
  /// Whether every finding gets its proof, not only one for each of the first few causes.
  bool all_findings = false;
  /// Whether all rows of the evidence are shown.
  bool details = false;
};

/// Findings, verdicts and evidence. A result's error is left to the caller, for standard error.
std::string result_text(const Run& run, const Result& result, TextStyle style);

/// The overall verdict and the seed, after a table if there are several results.
std::string summary_text(const Report& report, TextStyle style);

/// All that `verify merge` prints.
std::string merged_text(const Report& report);

// The parts that `result_text` and `summary_text` have for an investigation.

std::string matrix_text(const Result& result);
std::string probe_text(const Result& result);
std::string bench_text(const Report& report);

std::string rows_text(const EvidenceRows& rows);

}  // namespace atomverify::doc
