#include "saved/merge_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "saved/checks.hpp"
#include "saved/report_file.hpp"
#include "system/errors.hpp"

namespace atomverify::saved {
namespace {

constexpr std::size_t max_named_shards = 20;

ShardLabel read_label(const Json& shard) {
  const auto number = [&](const char* field) {
    const Json& value = shard.at(field);
    if (!value.is_number_unsigned() ||
        value.get<std::uint64_t>() > std::numeric_limits<int>::max()) {
      throw Error("its shard's {} is {}", field, value.dump());
    }
    return value.get<int>();
  };
  ShardLabel label{number("index"), number("count"), shard.at("campaign")};
  if (label.count == 0 || label.index > label.count || number("part") != label.part()) {
    throw Error("there is no shard {}/{} with part {}", label.index, label.count, number("part"));
  }
  return label;
}

Verdict contribution_of(const Json& report, bool complete) {
  const bool has_results = !report.at("results").empty();
  if (!complete && !has_results && !report.contains("error")) {
    return Verdict::inconclusive;
  }
  return worse(verdict_of(report), complete && has_results ? Verdict::pass : Verdict::inconclusive);
}

Input read_input(const std::filesystem::path& path) {
  Input input{.file = path.string(), .report = read_report(path)};
  const Json& report = input.report;
  try {
    const std::string action = report.value("action", "gate");
    if (action == "merge") {
      throw Error("it is merged already; give the reports that it was made from");
    }
    if (action == "diff" || (action != "gate" && report.contains("shard"))) {
      throw Error("{} of `verify {}` cannot be merged", action == "diff" ? "the output" : "shards",
                  action);
    }
    if (report.contains("shard")) {
      input.shard = read_label(report.at("shard"));
    }
    input.complete = report.value("complete", true);
    input.verdict = contribution_of(report, input.complete);
    // Reads most fields, so that a spoiled one is blamed on its own file.
    suites_of(report);
  } catch (const std::exception& error) {
    refuse_report(path, error);
  }
  return input;
}

void require_same_campaign(const Input& first, const Input& other) {
  const auto refuse = [&](const std::string& cause) {
    throw Error("cannot merge {} with {}: {}", first.file, other.file, cause);
  };
  if (!first.shard || !other.shard) {
    const Input& whole = first.shard ? other : first;
    refuse(whole.report.contains("error")
               ? fmt::format("{} ended in an error: {}", whole.file, text_at(whole.report, "error"))
               : fmt::format("one is a shard, and {} is a whole report", whole.file));
  } else if (first.shard->count != other.shard->count) {
    refuse(fmt::format("one is of {} shards, the other of {}", first.shard->count,
                       other.shard->count));
  } else if (text_at(first.report, "version") != text_at(other.report, "version")) {
    refuse(fmt::format("they are from versions {} and {}", text_at(first.report, "version"),
                       text_at(other.report, "version")));
  } else if (first.shard->campaign != other.shard->campaign) {
    refuse("they are of different campaigns; the cases, backends, sources and options must agree");
  }
}

void require_distinct(const Inputs& inputs) {
  std::map<std::string, const Input*> seen;
  for (const Input& input : inputs) {
    const auto [earlier, is_new] = seen.emplace(
        input.shard ? std::to_string(input.shard->part()) : input.report.dump(), &input);
    if (is_new) {
      continue;
    }
    const Input& twin = *earlier->second;
    throw Error("cannot merge {} with {}: {}", twin.file, input.file,
                input.shard ? fmt::format("a shard is repeated; {0}/{2} and {1}/{2} are the same",
                                          twin.shard->index, input.shard->index, input.shard->count)
                            : "a report is repeated");
  }
}

}  // namespace

Inputs read_inputs(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) {
    throw Error("there are no reports to merge");
  }
  Inputs inputs;
  for (const std::filesystem::path& path : paths) {
    inputs.push_back(read_input(path));
    if (inputs.front().shard || inputs.back().shard) {
      require_same_campaign(inputs.front(), inputs.back());
    }
  }
  require_distinct(inputs);
  if (inputs.front().shard) {
    std::ranges::sort(inputs, {}, [](const Input& input) { return input.shard.value().index; });
  }
  return inputs;
}

std::string missing_shards(const Inputs& inputs) {
  if (!inputs.front().shard) {
    return "";
  }
  const int count = inputs.front().shard->count;
  const std::size_t missing = static_cast<std::size_t>(count) - inputs.size();
  if (missing == 0) {
    return "";
  }
  std::set<int> present;
  for (const Input& input : inputs) {
    present.insert(input.shard->part());
  }
  std::vector<std::string> names;
  for (int part = 0; part < count && names.size() < max_named_shards; ++part) {
    if (!present.contains(part)) {
      names.push_back(part == 0 ? fmt::format("0/{0} (or {0}/{0})", count)
                                : fmt::format("{}/{}", part, count));
    }
  }
  return fmt::format(
      "Missing: shard {}{}.", fmt::join(names, ", "),
      missing > names.size() ? fmt::format(" and {} more", missing - names.size()) : "");
}

}  // namespace atomverify::saved
