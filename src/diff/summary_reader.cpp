#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "diff/summary.hpp"
#include "saved/fields.hpp"
#include "saved/report_file.hpp"
#include "system/errors.hpp"

namespace atomverify::diff {
namespace {

using saved::Json;
using saved::list_at;
using saved::text_at;

const Json::array_t& array_of(const Json& json) { return json.get_ref<const Json::array_t&>(); }

/// A string, or a list of them.
std::string words_at(const Json& json, const char* field) {
  if (json.contains(field) && json.at(field).is_array()) {
    return fmt::format("{}", fmt::join(json.at(field).get<std::vector<std::string>>(), " "));
  }
  return text_at(json, field);
}

Entry read_entry(const Json& json) { return {json.at("operation"), json.at("type")}; }

Entries read_entries(const Json::array_t& list) {
  Entries entries;
  for (const Json& entry : list) {
    entries.insert(read_entry(entry));
  }
  return entries;
}

void read_setup(const Json& json, ResultSummary& result) {
  Settings& settings = result.settings;
  settings = {{"backend", result.backend},
              {"subject", result.subject},
              {"compiler", text_at(json, "compiler")},
              {"architecture", text_at(json, "architecture")}};
  if (json.contains("device")) {
    const Json& device = json.at("device");
    result.memory = text_at(device, "memory");
    settings["device"] = text_at(device, "name");
    settings["memory"] = result.memory;
    settings["scope"] = text_at(device, "scope");
    if (!json.contains("architecture")) {
      settings["architecture"] = text_at(device, "architecture");
    }
  }
  if (json.contains("adapter")) {
    for (const char* field :
         {"flags", "device_flags", "definitions", "include_folders", "sources"}) {
      std::string name = field;
      std::ranges::replace(name, '_', ' ');
      settings[name] = words_at(json.at("adapter"), field);
    }
  }
  result.engines = json.value("engines", Names{});
  result.entries = read_entries(list_at(json, "entries"));
}

Fault read_finding(const Json& json) {
  Fault finding{.summary = text_at(json, "summary"),
                .engine = text_at(json, "engine"),
                .cases = json.value("breaks", std::set<int>{}),
                .needs_requirement = text_at(json, "kind") == "requirement"};
  for (const Json& entry_set : list_at(json, "shown_by")) {
    finding.entry_sets.push_back(read_entries(array_of(entry_set)));
  }
  return finding;
}

/// A warning has no id of its own, and its summary may name lines. It is known here by its
/// operations and its kinds of access.
void read_race(const Json& json, Faults& races) {
  const Entries entry_set = read_entries(list_at(json, "entries"));
  Names operations;
  for (const Entry& entry : entry_set) {
    operations.insert(entry.operation);
  }
  std::multiset<std::string> accesses;
  for (const Json& access : list_at(json, "accesses")) {
    accesses.insert(access.at("access").get<std::string>());
  }
  const std::string id =
      fmt::format("{} ({})", fmt::join(operations, "+"), fmt::join(accesses, " against "));
  races.try_emplace(id, Fault{.summary = text_at(json, "summary"), .engine = "tsan"})
      .first->second.entry_sets.push_back(entry_set);
}

Grid read_grid(const Json& matrix, const char* field) {
  Grid grid;
  if (!matrix.contains(field)) {
    return grid;
  }
  const auto labels = matrix.at(field).at("labels").get<std::vector<std::string>>();
  const Json& cells = matrix.at(field).at("cells");
  for (std::size_t row = 0; row < labels.size(); ++row) {
    for (std::size_t column = row; column < labels.size(); ++column) {
      if (std::string state = cells.at(row).at(column).at("state"); state != "absent") {
        grid[std::minmax(labels[row], labels[column])] = std::move(state);
      }
    }
  }
  return grid;
}

void read_policy(const Json& json, ResultSummary& result) {
  auto& sides = result.probe[json.at("policy")];
  for (const Json& answer : list_at(json, "answers")) {
    for (const Entry& entry : read_entries(list_at(answer, "entries"))) {
      sides[entry].insert(answer.at("side").get<std::string>());
    }
  }
}

BenchPoint read_point(const Json& entry, const Json& json) {
  const auto rate = [&](const char* field) {
    const double calls = json.at("calls");
    const double seconds = json.at(field);
    if (calls <= 0 || seconds <= 0) {
      throw Error("a benchmark's calls and {} must be above 0", field);
    }
    return calls / seconds;
  };
  return {.entry = read_entry(entry),
          .listing = entry.value("listing", 0),
          .addresses = json.at("addresses"),
          .threads = json.at("threads"),
          .speed = {rate("max_seconds"), rate("median_seconds"), rate("min_seconds")}};
}

void read_outcomes(const Json& json, ResultSummary& result) {
  for (const Json& each : list_at(json, "cases")) {
    result.case_verdicts.emplace(each.at("case").get<int>(), each.at("verdict").get<std::string>());
  }
  for (const Json& replay : list_at(json, "replays")) {
    result.replay_verdicts[replay.at("id")] = replay.at("verdict").get<std::string>();
  }
  for (const Json& finding : list_at(json, "findings")) {
    result.findings[finding.at("id")] = read_finding(finding);
  }
  for (const Json& race : list_at(json, "races")) {
    read_race(race, result.races);
  }
  if (json.contains("matrix")) {
    const Json& matrix = json.at("matrix");
    result.operation_grid = read_grid(matrix, "operations");
    result.type_grid = read_grid(matrix, "types");
    result.groups = matrix.value("groups", std::vector<Names>{});
  }
  for (const Json& policy : list_at(json, "probe")) {
    read_policy(policy, result);
  }
  for (const Json& gap : list_at(json, "not_covered")) {
    for (const Entry& entry : read_entries(list_at(gap, "entries"))) {
      result.not_covered[gap.at("engine")][entry] = text_at(gap, "why");
    }
  }
  for (const Json& curve : list_at(json, "bench")) {
    for (const Json& point : list_at(curve, "points")) {
      result.bench.push_back(read_point(curve.at("entry"), point));
    }
  }
}

ReportSummary summarize(const Json& json) {
  ReportSummary report{
      .verdict = json.at("verdict"),
      .error = text_at(json, "error"),
      .settings = {{"action", text_at(json, "action")}, {"version", text_at(json, "version")}}};
  if (json.contains("threads")) {
    report.settings["threads"] = std::to_string(json.at("threads").get<int>());
  }
  if (json.contains("machine")) {
    const Json& machine = json.at("machine");
    report.settings["machine"] =
        fmt::format("{}, {}, {} cores", text_at(machine, "system"),
                    text_at(machine, "architecture"), machine.value("cores", 0));
  }
  const auto requires_sides = [](const Json& run) {
    return text_at(run, "command").find(" --require") != std::string::npos;
  };
  const bool has_requirements =
      requires_sides(json) || std::ranges::any_of(list_at(json, "merged"), requires_sides);
  for (const Json& each : array_of(json.at("results"))) {
    ResultSummary result{.backend = each.at("backend"),
                         .subject = each.at("subject"),
                         .verdict = each.at("verdict"),
                         .skipped = each.value("skipped", false),
                         .emulated = each.value("emulated", false),
                         .has_requirements = has_requirements};
    read_setup(each, result);
    read_outcomes(each, result);
    report.results.push_back(std::move(result));
  }
  return report;
}

}  // namespace

ReportSummary read_summary(const std::filesystem::path& path) {
  const Json report = read_report(path);
  try {
    return summarize(report);
  } catch (const std::exception& error) {
    refuse_report(path, error);
  }
}

}  // namespace atomverify::diff
