#include "report/text_report.hpp"

#include <fmt/color.h>

#include <cctype>

#include "report/again.hpp"
#include "report/bench_text.hpp"
#include "report/evidence_text.hpp"
#include "report/finding_text.hpp"
#include "report/interleaving_text.hpp"
#include "report/matrix_text.hpp"
#include "report/notation.hpp"
#include "report/probe_text.hpp"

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
  const Memory memory = result.device.memory;
  return fmt::format(
      "{} on {}{}", result.subject.name, name_of(result.backend),
      result.backend->has_device_memory() && result.engines.empty() && memory != Memory::global
          ? fmt::format(", {} memory", name_of(memory))
          : "");
}

std::string findings_text(const Request& request, const Result& result, TextStyle style) {
  const std::size_t proofs_by_default = request.action == Action::matrix ? 0 : 5;
  const Entries& entries = result.description.entries;
  std::vector<Finding> unexpected = result.findings;
  std::erase_if(unexpected, [](const Finding& finding) { return finding.expected.has_value(); });
  const std::span findings(unexpected);
  const std::size_t proofs =
      style.all_findings ? findings.size() : std::min(findings.size(), proofs_by_default);
  std::string text;
  for (const Finding& finding : findings.first(proofs)) {
    const Witness& witness = finding.witness;
    const Case contract =
        result.cases.size() == 1 ? result.cases.front().contract : finding.weakest;
    text += fmt::format("{}  case {}  {}\n{}\n\n{}\n", badge(Verdict::violation, style),
                        name_of(contract), title(result), headline(entries, finding),
                        proof_text(entries, finding));
    if (witness.engine == Engine::explore) {
      text += "Found by exploration, and confirmed on real threads.\n";
    } else if (witness.outcome && witness.engine != Engine::sequential) {
      text += fmt::format("Seen in {} of {}.  ", grouped(witness.seen),
                          counted(witness.rounds, "round"));
    }
    text += fmt::format("Again: {}\n\n", shell_text(command_to_repeat(request, result, finding)));
  }
  if (proofs < findings.size()) {
    text +=
        fmt::format("{}, whose proofs --all-findings and --json give:\n",
                    counted(findings.size() - proofs, proofs == 0 ? "finding" : "more finding"));
    for (const Finding& finding : findings.subspan(proofs)) {
      text += fmt::format("  {}\n", headline(entries, finding));
    }
    text += '\n';
  }
  return text;
}

std::string evidence_text(const Request& request, const Result& result) {
  std::string text;
  for (const auto& [label, content] : evidence_rows(request, result)) {
    text += fmt::format("  {:<11} {}\n", label, content);
  }
  if (result.verdict == Verdict::pass && !result.cases.empty()) {
    text += what_a_pass_means(result);
  }
  return text;
}

std::string expectations_text(const Request& request, const Result& result) {
  std::string text;
  for (const Finding& finding : result.findings) {
    text +=
        finding.expected ? fmt::format("EXPECTED  {}: {}\n", finding.id, *finding.expected) : "";
  }
  // One shard cannot tell: the finding may be in another's share.
  for (const Expectation& gone : request.shard ? std::vector<Expectation>{} : result.gone) {
    text += fmt::format("GONE  {} was expected ({}), but was not found\n", gone.id, gone.reason);
  }
  return text.empty() ? text : text + '\n';
}

std::string warnings_text(const Result& result) {
  std::string text;
  for (const DataRace& race : result.races) {
    text += fmt::format("WARNING  data race  {}\n  {}\n  in {}\n\n", title(result),
                        race_text(race.accesses),
                        scenario_text(result.description.entries, race.scenario));
  }
  return text.empty() ? text
                      : text + "A data race is only a warning; --fail-on-race makes it count.\n\n";
}

std::string replay_text(const Result& result, const ReplayVerdict& replay, TextStyle style) {
  std::string outcome = replay.verdict == Verdict::violation ? "showed again" : "did not show";
  const RaceTotals& totals = replay.evidence.totals;
  if (replay.verdict != Verdict::violation && totals.rounds > 0) {
    outcome += fmt::format(" in {}; its control was caught {}", counted(totals.rounds, "round"),
                           counted(totals.control_catches, "time"));
  } else if (replay.verdict != Verdict::violation && replay.evidence.schedules > 0) {
    outcome += fmt::format(" in any of its {}", counted(replay.evidence.schedules, "schedule"));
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
  // A benchmark's table gives the verdicts.
  if (request.action == Action::bench && !result.timings.empty()) {
    return "";
  }
  std::string text;
  if (request.action == Action::matrix) {
    text = fmt::format("MATRIX  {}\n\n{}", title(result), matrix_text(result));
  } else if (request.action == Action::probe) {
    text = fmt::format("PROBE  {}\n{}", title(result), probe_text(result));
  }
  text += findings_text(request, result, style) + expectations_text(request, result);
  if (!request.fail_on_race && result.replays.empty()) {
    text += warnings_text(result);
  }
  for (const auto& [contract, verdict] : result.cases) {
    const auto broken_by = static_cast<std::uint64_t>(
        std::ranges::count_if(result.findings, [asked = contract](const Finding& each) {
          return !each.expected && implies(asked, each.weakest);
        }));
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
  if (report.request.action == Action::bench) {
    text = bench_text(report);
  } else if (report.results.size() > 1 && report.request.action != Action::probe) {
    const std::size_t width =
        std::ranges::any_of(report.results,
                            [](const Result& each) { return name_of(each.backend).size() > 8; })
            ? 14
            : 9;
    for (const Result& result : report.results) {
      text += fmt::format(
          "{:<{}} {} {}\n", name_of(result.backend), width,
          result.skipped ? fmt::format("{:<13}", "SKIPPED") : badge(result.verdict, style, 13),
          result.subject.name);
    }
    text += '\n';
  }
  return text + fmt::format("Verdict: {}  (seed {}, {:.1f} s)\n", name_of(report.verdict()),
                            report.request.seed, report.elapsed.count());
}

}  // namespace atomverify
