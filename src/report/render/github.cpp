// What a run shows on GitHub Actions.

#include <fmt/format.h>

#include <optional>

#include "report/render/checks.hpp"
#include "system/environment.hpp"

namespace atomverify::doc {
namespace {

constexpr std::string_view special_in_message = "%\r\n";
constexpr std::string_view special_in_property = "%\r\n:,";

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char character : text) {
    if (special.find(character) == std::string_view::npos) {
      encoded += character;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<int>(character));
    }
  }
  return encoded;
}

std::optional<std::filesystem::path> within_workspace(const std::filesystem::path& file) {
  const std::string workspace = environment_variable("GITHUB_WORKSPACE");
  if (workspace.empty()) {
    return std::nullopt;
  }
  std::error_code unresolved;
  std::filesystem::path relative = std::filesystem::relative(file, workspace, unresolved);
  if (relative.empty() || *relative.begin() == "..") {
    return std::nullopt;
  }
  return relative;
}

/// GitHub can show only the repository's files, so one of them is preferred to a system header.
Place place_to_mark(const std::vector<Place>& places) {
  for (const Place& place : places) {
    if (const auto file = within_workspace(place.file)) {
      return {*file, place.line};
    }
  }
  return places.front();
}

std::string_view level_of(const Check& check) {
  if (check.verdict != Verdict::pass) {
    return "error";
  }
  return check.kind == CheckKind::gone || check.kind == CheckKind::race ? "warning" : "notice";
}

std::string annotation(const Suite& suite, const Check& check) {
  std::string position;
  if (!check.places.empty()) {
    const auto [file, line] = place_to_mark(check.places);
    position = fmt::format("file={},", percent_encoded(file.string(), special_in_property));
    position += line > 0 ? fmt::format("line={},", line) : "";
  }
  const std::string title = fmt::format("{} {} ({})", check.label(), check.name, suite.title);
  std::string message = check.message.empty() ? title : check.message;
  message += check.detail.empty() ? "" : "\n\n" + check.detail;
  return fmt::format("::{} {}title={}::{}\n", level_of(check), position,
                     percent_encoded(title, special_in_property),
                     percent_encoded(message, special_in_message));
}

/// A case only repeats what its findings and reasons say.
bool is_worth_marking(const Check& check) {
  return check.kind != CheckKind::contract && !check.follows_another &&
         (check.kind != CheckKind::run || check.verdict != Verdict::pass);
}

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

std::vector<std::string> summary_blocks(const Report& report) {
  std::vector<std::string> blocks{
      fmt::format("## atomverify: {}\n\n", name_of(report.run.verdict))};
  for (const Suite& suite : suites_of(report)) {
    blocks.push_back(fmt::format("### {}\n\n", code_span(suite.title)));
    for (const Check& check : suite.checks) {
      blocks.push_back(fmt::format("**{}** {} {}\n\n{}", check.label(), code_span(check.name),
                                   code_span(check.message),
                                   check.has_proof() ? code_block(check.detail) : ""));
    }
    blocks.push_back(code_block(suite.evidence));
  }
  return blocks;
}

}  // namespace

std::string github_annotations(const Report& report) {
  std::string text;
  for (const Suite& suite : suites_of(report)) {
    for (const Check& check : suite.checks) {
      text += is_worth_marking(check) ? annotation(suite, check) : "";
    }
  }
  return text;
}

std::string github_summary(const Report& report) {
  std::string text;
  for (const std::string& block : summary_blocks(report)) {
    if (text.size() + block.size() > max_summary_bytes) {
      return text + "The rest is too long to show here. The JSON report has it all.\n\n";
    }
    text += block;
  }
  return text;
}

}  // namespace atomverify::doc
