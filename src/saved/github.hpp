// What a run shows on GitHub Actions.
#pragma once

#include <string>

namespace atomverify {

/// Workflow commands, one a line. Files inside $GITHUB_WORKSPACE are named relative to it.
std::string github_annotations(const std::string& report_json);

/// Markdown to append to $GITHUB_STEP_SUMMARY, cut short to stay within GitHub's limit.
std::string github_summary(const std::string& report_json);

}  // namespace atomverify
