#include "campaign/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "campaign/expected.hpp"
#include "report/notation.hpp"

namespace atomverify {
namespace {

using Reasons = std::vector<std::string>;

void add_interruptions(const Result& result, Reasons& reasons) {
  if (result.interrupted) {
    reasons.emplace_back("The run was interrupted.");
  }
  const Entries& entries = result.description.entries;
  for (const Timeout& timeout : result.timeouts) {
    std::string where = "the adapter's setup, or between operations";
    if (!timeout.scenario.steps.empty()) {
      where = scenario_text(entries, timeout.scenario);
    } else if (!timeout.entry_set.empty()) {
      where =
          "a kernel that ran " + list_names(labels_of(entries, timeout.entry_set, operation_label));
    }
    reasons.push_back(
        fmt::format("Did not finish {}: {}. That proves no hang.", where, timeout.cause));
  }
  if (std::ranges::any_of(result.not_covered, [](const NotCovered& gap) { return !gap.engine; })) {
    reasons.emplace_back(
        "What is not covered cannot be emulated. Run it on a GPU, choose another --arch, or leave "
        "it out with --ops or --types.");
  }
}

void add_missing_storms(const Result& result, Reasons& reasons) {
  const StormEvidence storm = result.storm.value_or(StormEvidence{});
  if (result.storm && storm.pairs == 0) {
    reasons.emplace_back("No storm can check these operations. Add the stress engine.");
  } else if (!storm.suffices()) {
    reasons.push_back(fmt::format(
        "Only {} of {} pairs had a storm, and {} controls were caught. Add the stress engine, or "
        "raise --patience.",
        grouped(storm.pairs_stormed), grouped(storm.pairs), grouped(storm.totals.control_catches)));
  }
}

void add_missing_races(const Result& result, Case contract, Reasons& reasons) {
  if (!result.stress) {
    reasons.emplace_back("The races did not finish.");
  } else if (const Coverage& coverage = result.stress->coverage(contract); coverage.lacking() > 0) {
    std::vector<std::string> examples;
    examples.reserve(coverage.lacking_examples.size());
    for (const Pair& pair : coverage.lacking_examples) {
      examples.push_back(pair_text(result.description.entries, pair));
    }
    reasons.push_back(fmt::format(
        "In case {}, the control of {} of {} pairs was caught too rarely (such as {}), so a fault "
        "might not have shown. Free two cores, or raise --patience.",
        name_of(contract), grouped(coverage.lacking()), grouped(coverage.pairs),
        fmt::join(examples, "; ")));
  }
}

void add_missing_exploration(const Result& result, Case contract, Reasons& reasons) {
  if (std::ranges::any_of(result.not_covered,
                          [](const NotCovered& gap) { return gap.engine == Engine::explore; })) {
    reasons.emplace_back(
        "Exploration cannot speak for what is not covered. Add the stress engine.");
  } else if (!result.explore) {
    reasons.emplace_back("Nothing was explored: that takes two threads, though only one core.");
  } else if (const Coverage& coverage = result.explore->coverage(contract);
             coverage.lacking() > 0) {
    reasons.push_back(
        fmt::format("In case {}, {} of {} pairs were not explored to the end. Raise --patience.",
                    name_of(contract), grouped(coverage.lacking()), grouped(coverage.pairs)));
  }
}

Reasons missing_evidence(const Result& result, Case contract) {
  Reasons reasons;
  add_interruptions(result, reasons);
  if (!reasons.empty()) {
    return reasons;
  }
  if (result.uses(Engine::tsan) && !result.tsan.value_or(TsanEvidence{}).suffices()) {
    reasons.emplace_back(
        "ThreadSanitizer did not watch every pair. Allow two threads, or raise --patience.");
  }
  if (!result.races_for_real()) {
    if (result.uses(Engine::explore)) {
      add_missing_exploration(result, contract, reasons);
    }
    return reasons;
  }
  if (const Platform& platform = result.description.platform; !platform.parallel) {
    reasons.push_back(fmt::format(
        "No two threads can run at the same instant here, so a race would rarely show. Allow two "
        "cores and two threads{}, or choose {}.",
        platform.is_device() ? " in different blocks" : "",
        platform.is_device() ? "--engine sequential to vouch for one thread only"
                             : "--engine sequential,explore, which needs one core"));
  } else if (result.uses(Engine::stress)) {
    add_missing_races(result, contract, reasons);
  } else {
    add_missing_storms(result, reasons);
  }
  return reasons;
}

Verdict verdict_on(Result& result, Case contract) {
  if (std::ranges::any_of(result.findings, [&](const Finding& each) {
        return !each.expected && implies(contract, each.weakest);
      })) {
    return Verdict::violation;
  }
  if (result.error) {
    return Verdict::error;
  }
  const Reasons reasons = missing_evidence(result, contract);
  for (const std::string& reason : reasons) {
    if (std::ranges::find(result.reasons, reason) == result.reasons.end()) {
      result.reasons.push_back(reason);
    }
  }
  return reasons.empty() ? Verdict::pass : Verdict::inconclusive;
}

}  // namespace

void conclude(Result& result, const Request& request, const std::vector<Case>& cases) {
  if (result.unavailable) {
    result.verdict = Verdict::unavailable;
    return;
  }
  result.findings =
      group_into_findings(result.description.entries, result.witnesses, request.tolerance);
  mark_expected(request, result);
  add_interruptions(result, result.reasons);
  result.verdict = result.error ? Verdict::error : Verdict::pass;
  if (!result.reasons.empty()) {
    result.verdict = worse(result.verdict, Verdict::inconclusive);
  }
  for (const Case contract : cases) {
    result.cases.push_back({contract, verdict_on(result, contract)});
    result.verdict = worse(result.verdict, result.cases.back().verdict);
  }
  result.gone = gone_expectations(request, result);
  if (request.action == Action::probe && !result.findings.empty()) {
    result.verdict = Verdict::violation;
  }
  for (const ReplayVerdict& replay : result.replays) {
    result.verdict = worse(result.verdict, replay.verdict);
  }
}

}  // namespace atomverify
