#include <fmt/format.h>

#include <algorithm>

#include "saved/checks.hpp"
#include "saved/github.hpp"

namespace atomverify {
namespace saved {
namespace {

/// GitHub drops a step's whole summary above 1 MiB, and a step may hold several runs.
constexpr std::size_t max_summary_bytes = 256 << 10;

/// More backquotes than any run of them in the text, so that nothing in it ends the code.
std::string fence_for(std::string_view text, std::size_t at_least) {
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    at_least = std::max(at_least, run + 1);
  }
  std::string fence(at_least, '`');
  return fence;
}

/// Only code is free of markup, links, mentions and emoji, so all of a report's text is code.
std::string code_span(std::string_view line) {
  return line.empty() ? "" : fmt::format("{0} {1} {0}", fence_for(line, 1), line);
}

std::string code_block(std::string_view text) {
  return text.empty() ? ""
                      : fmt::format("{0}text\n{1}{2}{0}\n\n", fence_for(text, 3), text,
                                    text.ends_with('\n') ? "" : "\n");
}

std::vector<std::string> summary_blocks(const Json& report) {
  std::vector<std::string> blocks{
      fmt::format("## atomverify: {}\n\n", name_of(verdict_of(report)))};
  for (const Suite& suite : suites_of(report)) {
    blocks.push_back(fmt::format("### {}\n\n", code_span(suite.title)));
    for (const Check& check : suite.checks) {
      const bool has_proof = check.topic == Topic::finding || check.topic == Topic::run;
      blocks.push_back(fmt::format("**{}** {} {}\n\n{}", check.label(), code_span(check.name),
                                   code_span(check.message),
                                   has_proof ? code_block(check.detail) : ""));
    }
    blocks.push_back(code_block(suite.evidence));
  }
  return blocks;
}

}  // namespace
}  // namespace saved

std::string github_summary(const std::string& report_json) {
  std::string text;
  for (const std::string& block : saved::summary_blocks(saved::parse_report(report_json))) {
    if (text.size() + block.size() > saved::max_summary_bytes) {
      return text + "The rest is too long to show here. The JSON report has it all.\n\n";
    }
    text += block;
  }
  return text;
}

}  // namespace atomverify
