#include "report/text_report.hpp"

#include <fmt/color.h>

#include <cctype>

#include "campaign/selection.hpp"
#include "report/finding_text.hpp"
#include "report/notation.hpp"

namespace atomverify {
namespace {

std::string badge(Verdict verdict, TextStyle style, std::size_t width = 0) {
  std::string word = fmt::format("{:<{}}", name_of(verdict), width);
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::toupper(c); });
  if (!style.colour) {
    return word;
  }
  auto colour = fmt::terminal_color::yellow;
  if (verdict == Verdict::pass) {
    colour = fmt::terminal_color::green;
  } else if (verdict == Verdict::violation || verdict == Verdict::error) {
    colour = fmt::terminal_color::red;
  }
  return fmt::format(fmt::emphasis::bold | fmt::fg(colour), "{}", word);
}

std::string title(const Result& result) {
  return fmt::format("{} on {}", result.subject.name, name_of(result.backend));
}

std::string findings_text(const Request& request, const Result& result, TextStyle style) {
  constexpr std::size_t proofs_by_default = 5;
  const Entries& entries = result.description.entries;
  const std::span findings(result.findings);
  const std::size_t proofs =
      style.all_findings ? findings.size() : std::min(findings.size(), proofs_by_default);
  std::string text;
  for (const Finding& finding : findings.first(proofs)) {
    const Defect& witness = finding.witness;
    const Case contract =
        result.cases.size() == 1 ? result.cases.front().contract : finding.weakest;
    text += fmt::format("{}  case {}  {}\n{}\n\n{}\n", badge(Verdict::violation, style),
                        name_of(contract), title(result), headline(entries, finding),
                        proof_text(entries, finding));
    if (witness.outcome && witness.engine != Engine::sequential) {
      text += fmt::format("Seen in {} of {}.  ", grouped(witness.seen),
                          counted(witness.rounds, "round"));
    }
    text += fmt::format("Again: {}\n\n", shell_text(command_to_repeat(request, result, finding)));
  }
  if (proofs < findings.size()) {
    text += fmt::format("{}, whose proofs --all-findings and --json give:\n",
                        counted(findings.size() - proofs, "more finding"));
    for (const Finding& finding : findings.subspan(proofs)) {
      text += fmt::format("  {}\n", headline(entries, finding));
    }
    text += '\n';
  }
  return text;
}

std::string row(std::string_view label, std::string_view content) {
  return fmt::format("  {:<11} {}\n", label, content);
}

std::string stress_text(const Result& result, const StressEvidence& stress, Case contract) {
  const Coverage& coverage = stress.coverage(contract);
  const RaceTotals& totals = stress.totals;
  std::string text = row(
      "stress",
      fmt::format("{} checked in {}, on up to {} threads, in {:.1f} s",
                  counted(totals.operations, "operation"), counted(totals.scenarios, "scenario"),
                  std::min(result.description.platform.threads, max_threads), totals.seconds));
  std::string pairs = fmt::format("{} of {} held", grouped(coverage.held), grouped(coverage.pairs));
  if (coverage.set_aside > 0) {
    pairs += fmt::format(", {} failed or left out for it", grouped(coverage.set_aside));
  }
  if (coverage.lacking() > 0) {
    pairs += fmt::format(", {} without evidence", grouped(coverage.lacking()));
  }
  text += row("pairs", pairs);
  if (totals.control_rounds > 0 && coverage.pairs > coverage.set_aside) {
    text += row(
        "controls",
        fmt::format("each pair's non-atomic twin was caught at least {} ({:.0f}% of their rounds)",
                    counted(coverage.fewest_catches, "time"),
                    100.0 * static_cast<double>(totals.control_catches) /
                        static_cast<double>(totals.control_rounds)));
  }
  return text;
}

std::string storms_text(const StormEvidence& storm) {
  const RaceTotals& totals = storm.totals;
  return row("storm",
             fmt::format("{} checked in {}; the largest had {} from {}",
                         counted(totals.operations, "operation"),
                         counted(totals.scenarios, "storm"), counted(storm.most_calls, "call"),
                         counted(storm.most_lanes, "thread"))) +
         row("", fmt::format("{} of {} pairs that a storm can check; {} of {} controls caught",
                             grouped(storm.pairs_stormed), grouped(storm.pairs),
                             grouped(totals.control_catches), grouped(totals.control_rounds)));
}

std::string_view what_a_pass_means(const Result& result) {
  if (result.stress) {
    return "A fault like the controls' would have shown; a much rarer one might not.\n";
  }
  return result.storm
             ? "This vouches only for what a storm can see: it has no evidence for each pair.\n"
             : "This vouches for one thread only: nothing was raced.\n";
}

std::string evidence_text(const Request& request, const Result& result) {
  std::string text;
  if (const Platform& platform = result.description.platform; platform.is_device()) {
    const bool in_block =
        result.device.memory == Memory::shared || result.device.scope == Scope::block;
    text += row("device", fmt::format("{}, {} memory; evidence counts {}", platform.device,
                                      name_of(result.device.memory),
                                      result.device.scope == Scope::system
                                          ? "against the host, which is the last thread"
                                      : in_block ? "across warps"
                                                 : "across blocks"));
  }
  if (result.uses(Engine::sequential)) {
    text += row("sequential", fmt::format("{} on one thread, to {} of {} operations and types",
                                          counted(result.sequential.calls, "call"),
                                          grouped(result.sequential.entries_finished),
                                          grouped(result.selected.size())));
  }
  if (result.stress) {
    text += stress_text(result, *result.stress, strongest(request.cases));
  }
  if (result.storm && result.storm->totals.scenarios > 0) {
    text += storms_text(*result.storm);
  }
  const auto unmatched = unmatched_filters(result.description.entries, result.selected, request);
  if (!result.selected.empty() && !unmatched.empty()) {
    text += row("not tested",
                fmt::format("{}: the subject does not offer it", fmt::join(unmatched, ", ")));
  }
  if (result.verdict == Verdict::pass && !result.cases.empty()) {
    text += what_a_pass_means(result);
  }
  return text;
}

std::string replay_text(const Result& result, const ReplayVerdict& replay, TextStyle style) {
  std::string outcome = replay.verdict == Verdict::violation ? "showed again" : "did not show";
  if (replay.verdict != Verdict::violation && replay.totals.rounds > 0) {
    outcome +=
        fmt::format(" in {}; its control was caught {}", counted(replay.totals.rounds, "round"),
                    counted(replay.totals.control_catches, "time"));
  }
  return fmt::format("{}  replay  {}: {} {}\n", badge(replay.verdict, style), title(result),
                     replay.id, outcome);
}

}  // namespace

std::string result_text(const Request& request, const Result& result, TextStyle style) {
  if (result.verdict == Verdict::error) {
    return "";
  }
  if (result.unavailable) {
    return fmt::format("{}  {}: {}\n\n", result.skipped ? "SKIPPED" : badge(result.verdict, style),
                       title(result), *result.unavailable);
  }
  std::string text = findings_text(request, result, style);
  for (const auto& [contract, verdict] : result.cases) {
    const auto broken_by = static_cast<std::uint64_t>(std::ranges::count_if(
        result.findings,
        [asked = contract](const Finding& each) { return implies(asked, each.weakest); }));
    text += fmt::format("{}  case {}  {}{}\n", badge(verdict, style), name_of(contract),
                        title(result), broken_by > 0 ? ": " + counted(broken_by, "finding") : "");
  }
  for (const ReplayVerdict& replay : result.replays) {
    text += replay_text(result, replay, style);
  }
  text += evidence_text(request, result);
  for (const std::string& reason : result.reasons) {
    text += reason + '\n';
  }
  return text + '\n';
}

std::string summary_text(const Report& report, TextStyle style) {
  std::string text;
  if (report.results.size() > 1) {
    for (const Result& result : report.results) {
      text += fmt::format(
          "{:<9} {} {}\n", name_of(result.backend),
          result.skipped ? fmt::format("{:<13}", "SKIPPED") : badge(result.verdict, style, 13),
          result.subject.name);
    }
    text += '\n';
  }
  return text + fmt::format("Verdict: {}  (seed {}, {:.1f} s)\n", name_of(report.verdict()),
                            report.request.seed, report.elapsed.count());
}

}  // namespace atomverify
