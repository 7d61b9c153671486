#include "diff/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace atomverify::diff {
namespace {

Settings settings_and_extent(const ResultSummary& result) {
  std::vector<int> cases;
  cases.reserve(result.case_verdicts.size());
  for (const auto& [number, verdict] : result.case_verdicts) {
    cases.push_back(number);
  }
  Names measured;
  for (const auto& [name, present] :
       {std::pair("matrix", !result.operation_grid.empty()),
        std::pair("probe", !result.probe.empty()), std::pair("bench", !result.bench.empty()),
        std::pair("replays", !result.replay_verdicts.empty())}) {
    if (present) {
      measured.insert(name);
    }
  }
  Settings settings = result.settings;
  settings["cases"] = fmt::format("{}", fmt::join(cases, ", "));
  settings["engines"] = fmt::format("{}", fmt::join(result.engines, ", "));
  settings["measured"] = fmt::format("{}", fmt::join(measured, ", "));
  return settings;
}

std::string entries_only_in(const ResultSummary& result, const ResultSummary& other) {
  Entries entries = result.entries;
  std::erase_if(entries, [&](const Entry& entry) { return other.entries.contains(entry); });
  return entries_text(entries);
}

}  // namespace

Changes setting_changes(const Settings& a, const Settings& b) {
  std::map<std::string, std::pair<std::string, std::string>> values;
  for (const auto& [name, value] : a) {
    values[name].first = value;
  }
  for (const auto& [name, value] : b) {
    values[name].second = value;
  }
  Changes changes;
  for (const auto& [name, both] : values) {
    if (both.first != both.second) {
      changes.push_back({Topic::setup, name, both.first, both.second});
    }
  }
  return changes;
}

Changes setup_changes(const ResultSummary& a, const ResultSummary& b) {
  Changes changes = setting_changes(settings_and_extent(a), settings_and_extent(b));
  if (const std::string removed = entries_only_in(a, b); !removed.empty()) {
    changes.push_back({Topic::setup, "entries removed", removed, ""});
  }
  if (const std::string added = entries_only_in(b, a); !added.empty()) {
    changes.push_back({Topic::setup, "entries added", "", added});
  }
  return changes;
}

}  // namespace atomverify::diff
