#include "saved/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "saved/checks.hpp"
#include "saved/merge_shards.hpp"
#include "saved/report_file.hpp"
#include "system/errors.hpp"
#include "system/words.hpp"

namespace atomverify {
namespace saved {
namespace {

Json side_by_side(const Inputs& inputs) {
  Json results = Json::array();
  for (const Input& input : inputs) {
    for (const Json& result : list_at(input.report, "results")) {
      results.push_back(result);
    }
  }
  return results;
}

/// How and where each input ran. What all have in common is also said of the merged report.
void add_origins(const Inputs& inputs, Json& merged) {
  Command command{"verify", "merge"};
  double seconds = 0;
  for (const Input& input : inputs) {
    Json origin = input.report;
    origin.erase("results");
    origin["file"] = input.file;
    merged["merged"].push_back(std::move(origin));
    command.push_back(input.file);
    seconds += input.report.value("seconds", 0.0);
  }
  merged.update({{"command", shell_text(command)}, {"seconds", seconds}});
  for (const char* field : {"version", "seed", "threads", "machine"}) {
    const Json common = inputs.front().report.value(field, Json());
    if (!common.is_null() && std::ranges::all_of(inputs, [&](const Input& input) {
          return input.report.value(field, Json()) == common;
        })) {
      merged[field] = common;
    }
  }
}

void add_verdict(const Inputs& inputs, Json& merged) {
  Verdict verdict = Verdict::pass;
  if (const std::string missing = missing_shards(inputs); !missing.empty()) {
    verdict = Verdict::inconclusive;
    merged["reasons"].push_back(missing);
  }
  std::vector<std::string> errors;
  for (const Input& input : inputs) {
    verdict = worse(verdict, input.verdict);
    if (input.report.contains("error")) {
      errors.push_back(input.file + ": " + text_at(input.report, "error"));
    } else if (!input.complete) {
      merged["reasons"].push_back(input.file + " is from a run that did not finish.");
    }
  }
  if (!errors.empty()) {
    merged["error"] = fmt::format("{}", fmt::join(errors, "\n"));
  }
  for (const Json& result : merged.at("results")) {
    verdict = result.value("skipped", false) ? verdict : worse(verdict, verdict_of(result));
  }
  merged["verdict"] = name_of(verdict);
}

std::string merged_text(const Json& merged) {
  std::string text;
  for (const Suite& suite : suites_of(merged)) {
    text += suite.title + '\n';
    for (const Check& check : suite.checks) {
      text += fmt::format("  {:<12} {}{}{}\n", check.label(), check.name,
                          check.message.empty() ? "" : ": ", check.message);
      if ((check.topic == Topic::finding || check.topic == Topic::run) && !check.detail.empty()) {
        text += fmt::format("\n{}\n\n", check.detail);
      }
    }
    text += suite.evidence + '\n';
  }
  const std::size_t count = merged.at("merged").size();
  return fmt::format("{}Verdict: {}  ({} report{} merged)\n", text, name_of(verdict_of(merged)),
                     count, count == 1 ? "" : "s");
}

}  // namespace
}  // namespace saved

Merged merge_reports(const std::vector<std::filesystem::path>& paths) {
  using saved::Json;
  const saved::Inputs inputs = saved::read_inputs(paths);
  try {
    Json merged{{"schema", report_schema}, {"action", "merge"}};
    merged["results"] =
        inputs.front().shard ? saved::united_results(inputs) : saved::side_by_side(inputs);
    saved::add_origins(inputs, merged);
    saved::add_verdict(inputs, merged);
    return {saved::merged_text(merged),
            merged.dump(2, ' ', false, Json::error_handler_t::replace) + '\n',
            saved::verdict_of(merged)};
  } catch (const std::exception& error) {
    throw Error("cannot merge {}{}: {:.600}", inputs.front().file,
                inputs.size() > 1 ? " with the rest" : "", error.what());
  }
}

}  // namespace atomverify
