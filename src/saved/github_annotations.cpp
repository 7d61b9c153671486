#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "saved/checks.hpp"
#include "saved/github.hpp"

namespace atomverify {
namespace saved {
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
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  if (workspace == nullptr || *workspace == '\0') {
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
  return check.topic == Topic::gone || check.topic == Topic::race ? "warning" : "notice";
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
  return check.topic != Topic::contract &&
         (check.topic != Topic::run || check.verdict != Verdict::pass);
}

}  // namespace
}  // namespace saved

std::string github_annotations(const std::string& report_json) {
  std::string text;
  for (const saved::Suite& suite : saved::suites_of(saved::parse_report(report_json))) {
    for (const saved::Check& check : suite.checks) {
      text += saved::is_worth_marking(check) ? saved::annotation(suite, check) : "";
    }
  }
  return text;
}

}  // namespace atomverify
