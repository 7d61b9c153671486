#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "saved/expectations.hpp"
#include "saved/fields.hpp"
#include "saved/toml.hpp"

namespace atomverify {
namespace saved {
namespace {

/// Sorted throughout, so that writing the file again changes only what has changed.
struct Draft {
  std::string reason = "Not explained yet";
  std::set<std::string> types;
  std::set<std::string> backends;
  std::string comment = "Not found by the run that wrote this file.";
};

using Drafts = std::map<std::string, Draft>;

bool is_gone_everywhere(const Json& report, const std::string& id) {
  const Json::array_t& results = list_at(report, "results");
  // What one shard does not find may be in the share of another.
  return !report.contains("shard") && !results.empty() &&
         std::ranges::all_of(results, [&](const Json& result) {
           return std::ranges::any_of(list_at(result, "gone"),
                                      [&](const Json& gone) { return gone.at("id") == id; });
         });
}

void add_findings(const Json& result, Drafts& drafts) {
  for (const Json& finding : list_at(result, "findings")) {
    Draft& draft = drafts[finding.at("id")];
    draft.comment = text_at(finding, "summary");
    for (const Json& entry_set : list_at(finding, "shown_by")) {
      for (const Json& entry : entry_set) {
        draft.types.insert(text_at(entry, "type"));
      }
    }
    if (!draft.backends.empty()) {
      draft.backends.insert(text_at(result, "backend"));
    }
  }
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  const toml::value<std::string> value(text);
  out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return std::move(out).str();
}

std::string names_line(std::string_view key, const std::set<std::string>& names) {
  std::vector<std::string> strings(names.size());
  std::ranges::transform(names, strings.begin(), toml_string);
  return names.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(strings, ", "));
}

std::string table_text(const std::string& id, const Draft& draft) {
  return fmt::format("\n# {}\n[[finding]]\nid = {}\nreason = {}\n{}{}", one_line(draft.comment),
                     toml_string(id), toml_string(draft.reason), names_line("types", draft.types),
                     names_line("backends", draft.backends));
}

}  // namespace
}  // namespace saved

std::string expectations_text(const std::string& report_json,
                              const std::vector<Expectation>& earlier) {
  const saved::Json report = saved::parse_report(report_json);
  saved::Drafts drafts;
  for (const auto& [id, reason, types, backends] : earlier) {
    if (!saved::is_gone_everywhere(report, id)) {
      drafts[id] = {reason, {types.begin(), types.end()}, {backends.begin(), backends.end()}};
    }
  }
  for (const saved::Json& result : saved::list_at(report, "results")) {
    saved::add_findings(result, drafts);
  }
  std::string text = fmt::format(
      "# Known findings, which `verify --expect` tolerates. Give each its reason.\nformat = {}\n",
      expectations_format);
  for (const auto& [id, draft] : drafts) {
    text += saved::table_text(id, draft);
  }
  return text;
}

}  // namespace atomverify
