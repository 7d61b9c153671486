#include "adapter/build_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <span>
#include <sstream>
#include <vector>

namespace atomverify {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line.substr(0, line.find_last_not_of('\r') + 1));
  }
  return lines;
}

bool holds(const std::string& line, std::string_view part) {
  return line.find(part) != std::string::npos;
}

bool is_error(const std::string& line) {
  return holds(line, "error: ") || holds(line, "): error") || holds(line, "undefined reference");
}

/// The line number in `name:12` or, as nvcc writes it, `name(12)`.
std::optional<std::size_t> mention_of(const std::string& name, const std::string& line) {
  for (auto at = line.find(name); at != std::string::npos; at = line.find(name, at + 1)) {
    const std::size_t after = at + name.size();
    std::size_t number = 0;
    if ((at == 0 || line[at - 1] == '/' || line[at - 1] == ' ') && after + 1 < line.size() &&
        (line[after] == ':' || line[after] == '(') &&
        std::from_chars(&line[after + 1], line.data() + line.size(), number).ec == std::errc()) {
      return number;
    }
  }
  return std::nullopt;
}

/// g++ tells how it got to an error before the error, and clang after it. An #include is blamed
/// only if nothing else is.
std::optional<std::size_t> blamed_line(const std::string& name, const Lines& lines,
                                       std::size_t error) {
  const auto starts_another = [&](std::size_t i) {
    return is_error(lines[i]) || holds(lines[i], "warning: ");
  };
  std::vector<std::size_t> nearest{error};
  for (std::size_t i = error; i > 0 && !starts_another(i - 1); --i) {
    nearest.push_back(i - 1);
  }
  for (std::size_t i = error + 1; i < lines.size() && !starts_another(i); ++i) {
    nearest.push_back(i);
  }
  std::stable_partition(nearest.begin(), nearest.end(), [&](std::size_t i) {
    return !holds(lines[i], "included from ") && !holds(lines[i], "    from ");
  });
  for (const std::size_t i : nearest) {
    if (const auto number = mention_of(name, lines[i])) {
      return number;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string explain_build_error(const std::string& adapter, const std::string& source,
                                const std::string& diagnostics) {
  constexpr std::size_t shown_lines = 30;
  const Lines lines = lines_of(diagnostics);
  const auto error = std::ranges::find_if(lines, is_error);
  std::string text = fmt::format("{}: the adapter does not build\n", adapter);
  if (error != lines.end()) {
    const Lines source_lines = lines_of(source);
    const auto number = blamed_line(std::filesystem::path(adapter).filename(), lines,
                                    static_cast<std::size_t>(error - lines.begin()));
    if (number && *number >= 1 && *number <= source_lines.size()) {
      text = fmt::format("{}:{}: the adapter does not build\n{:>5} | {:.200}\n", adapter, *number,
                         *number, source_lines[*number - 1]);
    }
    text += fmt::format("{:.600}\n", *error);
  }
  text += "\nThe compiler said:\n";
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), shown_lines))) {
    text += fmt::format("  {:.600}\n", line);
  }
  if (lines.size() > shown_lines) {
    text += fmt::format("  ... and {} more lines\n", lines.size() - shown_lines);
  }
  return text;
}

}  // namespace atomverify
