// The report for people.

#include <fmt/color.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "findings/wording.hpp"
#include "report/causes.hpp"
#include "report/render/checks.hpp"

namespace atomverify::doc {
namespace {

std::string badge(Verdict verdict, TextStyle style, std::size_t width = 0) {
  std::string word = boost::to_upper_copy(fmt::format("{:<{}}", name_of(verdict), width));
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

/// A probe has a result for each kind of memory.
std::string heading(const Result& result) {
  const Memory memory = result.device.value_or(Device{}).memory;
  return result.title() + (result.engines.empty() && memory != Memory::global
                               ? fmt::format(", {} memory", name_of(memory))
                               : "");
}

Case weakest_of(const std::set<Case>& cases) {
  return *std::ranges::min_element(cases, [](Case a, Case b) { return a != b && implies(b, a); });
}

std::string proof_block(const Result& result, const Finding& finding, const std::string& cause,
                        TextStyle style) {
  const Case contract =
      result.cases.size() == 1 ? result.cases.front().case_ : weakest_of(finding.breaks);
  return fmt::format("{}  case {}  {}\n{}{}\n\n{}\n{}Again: {}\n\n",
                     badge(Verdict::violation, style), name_of(contract), heading(result),
                     cause.empty() ? "" : "Cause: " + cause + ".\n", finding.summary, finding.proof,
                     finding.provenance.empty() ? "" : finding.provenance + '\n', finding.again);
}

std::string findings_text(const Run& run, const Result& result, TextStyle style) {
  const std::size_t proofs_by_default = run.action == Action::matrix ? 0 : 5;
  const std::span causes(result.causes);
  const std::size_t proofs =
      style.all_findings ? causes.size() : std::min(causes.size(), proofs_by_default);
  std::string text;
  for (const Cause& cause : causes.first(proofs)) {
    for (const std::string& id :
         std::span(cause.findings).first(style.all_findings ? cause.findings.size() : 1)) {
      text +=
          proof_block(result, result.finding(id),
                      id == cause.findings.front() ? cause.summary : Sparse<std::string>(), style);
    }
    if (!style.all_findings && cause.findings.size() > 1) {
      text += further_findings_text(cause) + "--all-findings prints their proofs.\n\n";
    }
  }
  if (proofs < causes.size()) {
    text += fmt::format("{}, whose proofs --all-findings and --json give:\n",
                        counted(causes.size() - proofs, proofs == 0 ? "cause" : "more cause"));
    for (const Cause& cause : causes.subspan(proofs)) {
      text += cause.findings.size() == 1
                  ? fmt::format("  {}\n", result.finding(cause.findings.front()).summary)
                  : fmt::format("  {} ({})\n", cause.summary.c_str(),
                                counted(cause.findings.size(), "finding"));
    }
    text += '\n';
  }
  return text;
}

std::string expected_text(const Run& run, const Result& result) {
  std::string text;
  for (const Finding& finding : result.findings) {
    text += finding.expected
                ? fmt::format("EXPECTED  {}: {}\n", finding.id, one_line(*finding.expected))
                : "";
  }
  // One shard cannot tell: the finding may be among another's pairs.
  for (const Gone& gone : result.gone) {
    text += run.shard ? ""
                      : fmt::format("GONE  {} was expected ({}), but was not found\n", gone.id,
                                    one_line(gone.reason));
  }
  return text.empty() ? text : text + '\n';
}

std::string stale_read_warnings_text(const Result& result) {
  std::string text;
  for (const Finding& warning : result.warnings) {
    text += fmt::format("WARNING  stale read  {}\n{}\n\n{}\n{}\nAgain: {}\n\n", heading(result),
                        warning.summary, warning.proof, warning.provenance.c_str(), warning.again);
  }
  return text;
}

std::string warnings_text(const Result& result) {
  if (result.all_races().empty() ||
      std::ranges::count(result.findings, FindingKind::data_race, &Finding::kind) > 0) {
    return "";
  }
  std::string text;
  for (const Race& race : result.all_races()) {
    text += fmt::format("WARNING  data race  {}\n  {}\n  in {}\n\n", heading(result), race.summary,
                        race.scenario);
  }
  return text + "A data race is only a warning; --fail-on-race makes it count.\n\n";
}

std::string case_text(const Result& result, const CaseVerdict& each, TextStyle style) {
  const auto breaks = [&](const std::string& id) {
    return result.finding(id).breaks.contains(each.case_);
  };
  std::uint64_t causes = 0;
  std::uint64_t findings = 0;
  for (const Cause& cause : result.causes) {
    const auto own = static_cast<std::uint64_t>(std::ranges::count_if(cause.findings, breaks));
    causes += own > 0 ? 1 : 0;
    findings += own;
  }
  return fmt::format("{}  case {}  {}{}{}\n", badge(each.verdict, style), name_of(each.case_),
                     heading(result), findings > 0 ? ": " + counted(findings, "finding") : "",
                     causes < findings ? " with " + counted(causes, "cause") : "");
}

std::string replay_text(const Result& result, const Replay& replay, TextStyle style) {
  std::string outcome = replay.verdict == Verdict::violation ? "showed again" : "did not show";
  const RaceTotals& totals = replay.evidence.totals;
  if (replay.verdict != Verdict::violation && totals.rounds > 0) {
    outcome += fmt::format(" in {}; its control was caught {}", counted(totals.rounds, "round"),
                           counted(totals.control_catches, "time"));
  } else if (replay.verdict != Verdict::violation && replay.evidence.schedules > 0) {
    outcome += fmt::format(" in any of its {}", counted(replay.evidence.schedules, "schedule"));
  }
  return fmt::format("{}  replay  {}: {} {}\n", badge(replay.verdict, style), heading(result),
                     replay.id, outcome);
}

}  // namespace

std::string rows_text(const EvidenceRows& rows) {
  std::string text;
  for (const auto& [label, content, detail] : rows) {
    text += fmt::format("  {:<11} {}\n", label, content);
  }
  return printable(text);
}

std::string result_text(const Run& run, const Result& result, TextStyle style) {
  if (result.verdict == Verdict::unavailable) {
    return fmt::format("{}  {}: {}\n\n", result.skipped ? "SKIPPED" : badge(result.verdict, style),
                       heading(result), result.reasons.at(0));
  }
  // A benchmark's table gives the verdicts.
  if (result.verdict == Verdict::error || !result.bench.empty()) {
    return "";
  }
  std::string text;
  if (result.matrix) {
    text = fmt::format("MATRIX  {}\n\n{}", heading(result), matrix_text(result));
  } else if (run.action == Action::probe) {
    text = fmt::format("PROBE  {}\n{}", heading(result), probe_text(result));
  }
  text += findings_text(run, result, style) + expected_text(run, result) + warnings_text(result) +
          stale_read_warnings_text(result);
  for (const CaseVerdict& each : result.cases) {
    text += case_text(result, each, style);
  }
  for (const Replay& replay : result.replays) {
    text += replay_text(result, replay, style);
  }
  EvidenceRows rows = result.evidence_text;
  std::erase_if(rows, [&](const EvidenceRow& row) { return row.detail && !style.details; });
  text += rows_text(rows) + (result.meaning.empty() ? "" : result.meaning + '\n');
  for (const std::string& reason : result.reasons) {
    text += reason + '\n';
  }
  return text + '\n';
}

std::string summary_text(const Report& report, TextStyle style) {
  std::string text;
  if (report.run.action == Action::bench) {
    text = bench_text(report);
  } else if (report.results.size() > 1 && report.run.action != Action::probe) {
    std::size_t width = 9;
    for (const Result& result : report.results) {
      width = std::max(width, name_of(result.backend).size() + 1);
    }
    for (const Result& result : report.results) {
      text += fmt::format(
          "{:<{}} {} {}\n", name_of(result.backend), width,
          result.skipped ? fmt::format("{:<13}", "SKIPPED") : badge(result.verdict, style, 13),
          one_line(result.subject));
    }
    text += '\n';
  }
  return text + fmt::format("Verdict: {}  (seed {}, {:.1f} s)\n", name_of(report.run.verdict),
                            report.run.seed.value_or(0), report.run.seconds);
}

std::string merged_text(const Report& report) {
  std::string text;
  for (const Suite& suite : suites_of(report)) {
    text += suite.title + '\n';
    for (const Check& check : suite.checks) {
      text += fmt::format("  {:<12} {}{}{}\n", check.label(), check.name,
                          check.message.empty() ? "" : ": ", check.message);
      text += check.has_proof() ? fmt::format("\n{}\n\n", check.detail) : "";
    }
    text += suite.evidence + '\n';
  }
  return fmt::format("{}Verdict: {}  ({} merged)\n", text, name_of(report.run.verdict),
                     counted(report.merged.size(), "report"));
}

}  // namespace atomverify::doc
