#include "report/merge.hpp"

#include <fmt/ranges.h>

#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/words.hpp"

namespace atomverify::doc {
namespace {

using Reports = std::vector<Report>;

Report read_input(const std::filesystem::path& path) {
  Report report = read_report(path);
  Run& run = report.run;
  run.file = path.string();
  if (run.action == Action::merge) {
    throw Error("{} is merged already; give the reports that it was made from", path.string());
  }
  if (run.action != Action::gate && run.shard) {
    throw Error("{}: shards of `verify {}` cannot be merged", path.string(), name_of(run.action));
  }
  return report;
}

[[noreturn]] void refuse_pair(const Run& first, const Run& other, const std::string& cause) {
  throw Error("cannot merge {} with {}: {}", first.file.c_str(), other.file.c_str(), cause);
}

void require_same_campaign(const Run& first, const Run& other) {
  std::string cause;
  if (!first.shard || !other.shard) {
    const Run& whole = first.shard ? other : first;
    cause = whole.error ? whole.file + " ended in an error: " + *whole.error
                        : "one is a shard, and " + whole.file + " is a whole report";
  } else if (first.shard->count != other.shard->count) {
    cause =
        fmt::format("one is of {} shards, the other of {}", first.shard->count, other.shard->count);
  } else if (first.version != other.version) {
    cause = fmt::format("they are from versions {} and {}", first.version.value_or(""),
                        other.version.value_or(""));
  } else if (first.shard->campaign != other.shard->campaign) {
    cause = "they are of different campaigns; the cases, backends, sources and options must agree";
  } else {
    return;
  }
  refuse_pair(first, other, cause);
}

/// Either whole reports in the given order, or distinct shards of one campaign by rising index.
Reports read_inputs(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) {
    throw Error("there are no reports to merge");
  }
  Reports inputs;
  std::map<std::string, Run> seen;
  for (const std::filesystem::path& path : paths) {
    const Run& run = inputs.emplace_back(read_input(path)).run;
    if (inputs.front().run.shard || run.shard) {
      require_same_campaign(inputs.front().run, run);
    }
    const auto [earlier, is_new] =
        seen.emplace(run.shard ? std::to_string(run.shard->part) : read_file(path), run);
    if (const Run& first = earlier->second; !is_new) {
      refuse_pair(first, run,
                  run.shard ? fmt::format("a shard is repeated; {0}/{2} and {1}/{2} are the same",
                                          first.shard->index, run.shard->index, run.shard->count)
                            : "a report is repeated");
    }
  }
  if (inputs.front().run.shard) {
    std::ranges::sort(inputs, {}, [](const Report& each) { return each.run.shard.value().index; });
  }
  return inputs;
}

/// A sentence that names the shards that are not there; empty if all are.
std::string missing_shards(const Reports& shards) {
  constexpr std::size_t max_named = 20;
  const std::int64_t count = shards.front().run.shard.value().count;
  std::set<std::int64_t> present;
  for (const Report& shard : shards) {
    present.insert(shard.run.shard.value().part);
  }
  Texts names;
  for (std::int64_t part = 0; part < count && names.size() < max_named; ++part) {
    if (!present.contains(part)) {
      names.push_back(part == 0 ? fmt::format("0/{0} (or {0}/{0})", count)
                                : fmt::format("{}/{}", part, count));
    }
  }
  const std::int64_t more = count - std::ssize(shards) - std::ssize(names);
  return names.empty() ? ""
                       : fmt::format("Missing: shard {}{}.", fmt::join(names, ", "),
                                     more > 0 ? fmt::format(" and {} more", more) : "");
}

Verdict contribution_of(const Report& input) {
  if (input.run.is_complete() && !input.results.empty()) {
    return input.run.verdict;
  }
  const bool never_started = !input.run.is_complete() && input.results.empty() && !input.run.error;
  return worse(never_started ? Verdict::pass : input.run.verdict, Verdict::inconclusive);
}

void add_inputs(const Reports& inputs, Report& merged) {
  Run& run = merged.run;
  Command command{"verify", "merge"};
  for (const Report& input : inputs) {
    merged.merged.push_back(input.run);
    command.push_back(input.run.file);
    run.seconds += input.run.seconds;
    run.verdict = worse(run.verdict, contribution_of(input));
    if (input.run.error) {
      run.error = (run.error ? *run.error + '\n' : "") + input.run.file + ": " + *input.run.error;
    } else if (!input.run.is_complete()) {
      merged.reasons.push_back(input.run.file + " is from a run that did not finish.");
    }
  }
  run.command = shell_text(command);
  const auto take_if_common = [&](auto member) {
    const auto& first = inputs.front().run.*member;
    if (std::ranges::all_of(inputs,
                            [&](const Report& each) { return each.run.*member == first; })) {
      run.*member = first;
    }
  };
  take_if_common(&Run::version);
  take_if_common(&Run::seed);
  take_if_common(&Run::threads);
  take_if_common(&Run::machine);
}

}  // namespace

Report merge_reports(const std::vector<std::filesystem::path>& paths) {
  const Reports inputs = read_inputs(paths);
  Report merged;
  merged.run.action = Action::merge;
  if (inputs.front().run.shard) {
    const std::string missing = missing_shards(inputs);
    merged.results = united_results(inputs, missing);
    if (!missing.empty()) {
      merged.run.verdict = Verdict::inconclusive;
      merged.reasons.push_back(missing);
    }
  } else {
    for (const Report& input : inputs) {
      std::ranges::copy(input.results, std::back_inserter(merged.results));
    }
  }
  add_inputs(inputs, merged);
  for (const Result& result : merged.results) {
    merged.run.verdict = worse(merged.run.verdict, result.skipped ? Verdict::pass : result.verdict);
  }
  return merged;
}

}  // namespace atomverify::doc
