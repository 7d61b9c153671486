// The TOML file of expectations.

#include <fmt/ranges.h>

#include <sstream>

#include "report/expectations.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

// toml++ must cope with any file. The settings below have no effect on the prebuilt library.
#undef TOML_HEADER_ONLY
#undef TOML_SHARED_LIB

// The parser asserts on some malformed keys, just before it would report them. With NDEBUG the
// assertions become assumptions, which is worse.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_MAX_NESTED_VALUES 16
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace atomverify::doc {
namespace {

constexpr std::uintmax_t max_expectations_megabytes = 1;
constexpr int max_dots_on_a_line = 256;

[[noreturn]] void refuse_line(std::size_t line, std::string_view cause) {
  throw Error("line {}: {}", line, cause);
}

[[noreturn]] void refuse_node(const toml::node& node, std::string_view cause) {
  refuse_line(node.source().begin.line, cause);
}

/// Each dot of a key nests a table. The parser sets no limit on that, and frees them recursively.
void require_shallow_keys(std::string_view text) {
  std::size_t line = 1;
  int dots = 0;
  for (const char character : text) {
    if (character == '\n') {
      ++line;
      dots = 0;
    } else if (character == '.' && ++dots > max_dots_on_a_line) {
      refuse_line(line, fmt::format("more than {} dots would nest too deeply", max_dots_on_a_line));
    }
  }
}

toml::table parse_toml(std::string_view text) {
  require_shallow_keys(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse_line(error.source().begin.line, fmt::format("invalid TOML: {}", error.description()));
  }
}

void require_known_keys(const toml::table& table, const std::vector<std::string_view>& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      refuse_line(key.source().begin.line, fmt::format("unknown key '{:.60}'; the keys here are {}",
                                                       key.str(), fmt::join(known, ", ")));
    }
  }
}

void require_format(const toml::table& file) {
  const toml::node* format = file.get("format");
  if (format == nullptr) {
    return;
  }
  const auto number = format->value_exact<std::int64_t>();
  if (number != expectations_format) {
    refuse_node(*format,
                fmt::format("it has {}, and this version reads format {}",
                            number ? fmt::format("format {}", *number) : "no format number",
                            expectations_format));
  }
}

std::string words_in(const toml::node& node, std::string_view role) {
  std::string text = node.value_exact<std::string>().value_or("");
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    refuse_node(node, fmt::format("{} must be a string that is not empty", role));
  }
  return text;
}

std::string required_text(const toml::table& finding, std::string_view key) {
  if (!finding.contains(key)) {
    refuse_node(finding, fmt::format("this finding has no {}", key));
  }
  return words_in(*finding.get(key), key);
}

std::set<std::string> optional_names(const toml::table& finding, std::string_view key) {
  std::set<std::string> names;
  if (const toml::node* node = finding.get(key)) {
    if (!node->is_array() || node->as_array()->empty()) {
      refuse_node(*node, fmt::format("{} must list at least one name; leave it out for all", key));
    }
    for (const toml::node& name : *node->as_array()) {
      names.insert(words_in(name, fmt::format("each of {}", key)));
    }
  }
  return names;
}

/// A kind, a colon and operations, whose names are the user's own and so may be anything.
bool is_finding_id(std::string_view id) {
  const std::size_t end = id.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return end > 0 && end < id.size() - 1 && id[end] == ':';
}

Expectation read_expectation(const toml::table& finding) {
  require_known_keys(finding, {"id", "reason", "types", "backends", "found_by"});
  Expectation expectation{required_text(finding, "id"), required_text(finding, "reason"),
                          optional_names(finding, "types"), optional_names(finding, "backends"),
                          optional_names(finding, "found_by")};
  if (!is_finding_id(expectation.id)) {
    refuse_node(*finding.get("id"),
                fmt::format("'{:.60}' is not an id like not-atomic:add+cas", expectation.id));
  }
  return expectation;
}

std::vector<Expectation> expectations_in(const toml::table& file) {
  require_format(file);
  require_known_keys(file, {"format", "finding"});
  const toml::node* findings = file.get("finding");
  if (findings == nullptr) {
    return {};
  }
  if (!findings->is_array_of_tables()) {
    refuse_node(*findings, "each finding must start with [[finding]]");
  }
  std::vector<Expectation> expectations;
  std::map<std::string, std::size_t> lines;
  for (const toml::node& node : *findings->as_array()) {
    const std::string& id = expectations.emplace_back(read_expectation(*node.as_table())).id;
    if (const auto [first, is_new] = lines.emplace(id, node.source().begin.line); !is_new) {
      refuse_node(node, fmt::format("{:.60} is repeated from line {}", id, first->second));
    }
  }
  return expectations;
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  const toml::value<std::string> value(text);
  out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return std::move(out).str();
}

std::string names_line(std::string_view key, const std::set<std::string>& names) {
  Texts strings(names.size());
  std::ranges::transform(names, strings.begin(), toml_string);
  return names.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(strings, ", "));
}

}  // namespace

std::vector<Expectation> read_expectations(const std::filesystem::path& path) {
  const std::string text = read_within(path, "the expectations", max_expectations_megabytes);
  try {
    return expectations_in(parse_toml(text));
  } catch (const std::exception& error) {
    throw Error("cannot read the expectations {}: {}", path.string(), one_line(error.what()));
  }
}

std::string expectations_text(const Report& report, const std::vector<Expectation>& earlier) {
  std::string text = fmt::format(
      "# Known findings, which `verify --expect` tolerates. Give each its reason.\nformat = {}\n",
      expectations_format);
  for (const Expectation& each : brought_up_to_date(earlier, report)) {
    std::string comment = "Not found by the run that wrote this file.";
    for (const Result& result : report.results) {
      const auto found = std::ranges::find(result.findings, each.id, &Finding::id);
      comment = found == result.findings.end() ? comment : found->summary;
    }
    text +=
        fmt::format("\n# {}\n[[finding]]\nid = {}\nreason = {}\n{}{}{}", one_line(comment),
                    toml_string(each.id), toml_string(each.reason), names_line("types", each.types),
                    names_line("backends", each.backends), names_line("found_by", each.found_by));
  }
  return text;
}

}  // namespace atomverify::doc
