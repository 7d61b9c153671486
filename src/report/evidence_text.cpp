#include "report/evidence_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "campaign/selection.hpp"
#include "report/interleaving_text.hpp"
#include "report/notation.hpp"

namespace atomverify {
namespace {

using Rows = std::vector<EvidenceRow>;

void add_configuration(const Result& result, Rows& rows) {
  const SiteEvidence site = result.backend->site_evidence(
      {result.description.platform.device, result.architecture, result.device.memory,
       result.device.scope, !result.engines.empty()});
  if (!site.label.empty()) {
    rows.push_back({site.label, site.text});
  }
}

void add_exploration(const Result& result, const ExploreEvidence& explore, Rows& rows) {
  rows.push_back({"explore", fmt::format("{} in {:.1f} s; every interleaving was run of:",
                                         counted(explore.schedules, "schedule"), explore.seconds)});
  for (const Depth depth : all_of<Depth>()) {
    const StageEvidence& stage = explore.stages.at(static_cast<std::size_t>(depth));
    if (stage.pairs > 0) {
      rows.push_back(
          {"", fmt::format("  {}: {} of {}, in {}", name_of(depth), grouped(stage.pairs_exhausted),
                           counted(stage.pairs, "pair"), counted(stage.scenarios, "scenario"))});
    } else if (stage.scenarios > 0) {
      rows.push_back(
          {"", fmt::format("  {}: {}", name_of(depth), counted(stage.scenarios, "scenario"))});
    }
  }
  rows.push_back({"", fmt::format("spins followed for {} accesses; {}; weak memory is not explored",
                                  grouped(longest_spin),
                                  is_clang(result.description.platform.compiler)
                                      ? "clang hides weak CAS failures"
                                      : counted(explore.spurious_failures, "weak CAS failure") +
                                            " injected")});
}

void add_stress(const Result& result, const StressEvidence& stress, Case contract, Rows& rows) {
  const Coverage& coverage = stress.coverage(contract);
  const RaceTotals& totals = stress.totals;
  rows.push_back(
      {"stress",
       fmt::format("{} checked in {}, on up to {} threads, in {:.1f} s",
                   counted(totals.operations, "operation"), counted(totals.scenarios, "scenario"),
                   std::min(result.description.platform.threads, max_threads), totals.seconds)});
  std::string pairs = fmt::format("{} of {} held", grouped(coverage.held), grouped(coverage.pairs));
  if (coverage.set_aside > 0) {
    pairs += fmt::format(", {} failed or were left out for a finding", grouped(coverage.set_aside));
  }
  if (coverage.lacking() > 0) {
    pairs +=
        fmt::format(", {} {}", grouped(coverage.lacking()),
                    result.verdict == Verdict::violation ? "not pursued once the case was broken"
                                                         : "without evidence");
  }
  rows.push_back({"pairs", pairs});
  if (totals.control_rounds > 0 && coverage.pairs > coverage.set_aside &&
      (coverage.lacking() == 0 || result.verdict != Verdict::violation)) {
    rows.push_back(
        {"controls",
         fmt::format("each pair's non-atomic twin was caught at least {} ({:.0f}% of their rounds)",
                     counted(coverage.fewest_catches, "time"),
                     100.0 * static_cast<double>(totals.control_catches) /
                         static_cast<double>(totals.control_rounds))});
  }
}

void add_storms(const StormEvidence& storm, Rows& rows) {
  const RaceTotals& totals = storm.totals;
  rows.push_back(
      {"storm",
       fmt::format("{} checked in {}; the largest had {} from {}",
                   counted(totals.operations, "operation"), counted(totals.scenarios, "storm"),
                   counted(storm.most_calls, "call"), counted(storm.most_lanes, "thread"))});
  rows.push_back(
      {"", fmt::format("{} of {} pairs that a storm can check; {} of {} controls caught",
                       grouped(storm.pairs_stormed), grouped(storm.pairs),
                       grouped(totals.control_catches), grouped(totals.control_rounds))});
}

void add_not_covered(const Result& result, Rows& rows) {
  std::map<std::pair<std::optional<Engine>, std::string>, EntrySet> by_cause;
  for (const NotCovered& gap : result.not_covered) {
    EntrySet& entry_set = by_cause[{gap.engine, gap.why}];
    entry_set.insert(entry_set.end(), gap.entry_set.begin(), gap.entry_set.end());
  }
  for (const auto& [cause, entry_set] : by_cause) {
    const auto& [engine, why] = cause;
    rows.push_back(
        {"not covered",
         fmt::format(
             "{}{}: {}", engine ? fmt::format("by {}, ", name_of(*engine)) : "",
             entry_set.empty() ? "everything" : entries_text(result.description.entries, entry_set),
             why)});
  }
}

}  // namespace

Rows evidence_rows(const Request& request, const Result& result) {
  Rows rows;
  add_configuration(result, rows);
  if (request.shard) {
    rows.push_back({"shard", fmt::format("{}/{}: this speaks only of its share of the pairs",
                                         request.shard->index, request.shard->count)});
  }
  if (result.uses(Engine::sequential)) {
    rows.push_back({"sequential", fmt::format("{} on one thread, to {} of {} operations and types",
                                              counted(result.sequential.calls, "call"),
                                              grouped(result.sequential.entries_finished),
                                              grouped(result.selected.size()))});
  }
  if (result.explore && result.explore->schedules > 0) {
    add_exploration(result, *result.explore, rows);
  }
  if (result.stress) {
    add_stress(result, *result.stress, strongest(request.cases), rows);
  }
  if (result.storm && result.storm->totals.scenarios > 0) {
    add_storms(*result.storm, rows);
  }
  if (const auto& tsan = result.tsan) {
    rows.push_back(
        {"tsan", fmt::format("{} in {} of {} of {}; its control was {}reported",
                             counted(result.races.size(), "data race"),
                             counted(tsan->scenarios, "scenario"), grouped(tsan->pairs_watched),
                             counted(tsan->pairs, "pair"), tsan->control_caught ? "" : "not ")});
  }
  for (const Requirement& required : request.requirements) {
    const auto asked = static_cast<std::uint64_t>(
        std::ranges::count(result.answers, required.policy, &Answer::policy));
    rows.push_back(
        {"required", fmt::format("{}={} of {}", name_of(required.policy), name_of(required.side),
                                 asked == 0 ? "nothing: no operation is concerned"
                                            : grouped(asked) + " operations and types")});
  }
  add_not_covered(result, rows);
  for (const auto& [what, file, line] : result.unexercised) {
    rows.push_back({"not tried", fmt::format("{}:{}: {}", file, line, what)});
  }
  const auto unmatched = unmatched_filters(result.description.entries, result.selected, request);
  if (!result.selected.empty() && !unmatched.empty()) {
    rows.push_back({"not tested",
                    fmt::format("{}: the subject does not offer it", fmt::join(unmatched, ", "))});
  }
  return rows;
}

std::string what_a_pass_means(const Result& result) {
  if (result.stress) {
    return result.findings.empty()
               ? "A fault like the controls' would have shown; a much rarer one might not.\n"
               : "Only expected findings showed. Any pair left out for them was not tested.\n";
  }
  if (result.storm) {
    return "This vouches only for what a storm can see: it has no evidence for each pair.\n";
  }
  if (result.explore) {
    return "This is exact for the scenarios explored, in the instrumented build. Other operands, "
           "longer scenarios and weak memory were not tried.\n";
  }
  return result.tsan
             ? "This does not vouch for atomicity: ThreadSanitizer only looks for data races.\n"
             : "This vouches for one thread only: nothing was raced.\n";
}

}  // namespace atomverify
