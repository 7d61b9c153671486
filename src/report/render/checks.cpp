#include "report/render/checks.hpp"

#include <fmt/ranges.h>

#include "report/causes.hpp"

namespace atomverify::doc {
namespace {

using Checks = std::vector<Check>;

Check make_check(CheckKind kind, Verdict verdict, std::string_view name, std::string_view message,
                 std::string_view detail = "", std::vector<Place> places = {}) {
  return {kind, verdict, one_line(name), one_line(message), printable(detail), std::move(places)};
}

/// A check whose message is the first line of `text`, and whose detail is the rest.
Check run_check(CheckKind kind, Verdict verdict, std::string_view text) {
  const std::size_t end = text.find('\n');
  return make_check(kind, verdict, "run", text.substr(0, end),
                    end == std::string_view::npos ? "" : text.substr(end + 1));
}

std::string lines_of(const Texts& texts) { return fmt::format("{}", fmt::join(texts, "\n")); }

void add_places(const Result& result, const auto& sources, std::vector<Place>& places) {
  for (const auto& source : sources) {
    if (!source.file.empty()) {
      places.push_back(
          {result.adapter.value_or(Adapter{}).options.directory / source.file, source.line});
    }
  }
}

Check finding_check(const Result& result, const Finding& finding) {
  // A plain write is what usually loses an update, so it leads; the adapter's lines come last.
  std::vector<Event> events = finding.witness.interleaving.value_or(Interleaving{}).steps;
  std::stable_partition(events.begin(), events.end(),
                        [](const Event& each) { return each.action == AccessKind::write; });
  std::vector<Place> places;
  add_places(result, events, places);
  for (const Entries& entry_set : finding.shown_by) {
    add_places(result, entry_set, places);
  }
  const auto& expected = finding.expected;
  return make_check(expected ? CheckKind::expected : CheckKind::finding,
                    expected ? Verdict::pass : Verdict::violation, finding.id,
                    finding.summary + (expected ? ": " + *expected : ""),
                    fmt::format("{}\nAgain: {}", finding.proof, finding.again), places);
}

/// Not from the report's own causes, since an earlier release wrote none.
void add_findings(const Result& result, Checks& checks) {
  for (const Cause& cause : causes_of(result)) {
    for (const std::string& id : cause.findings) {
      Check& check = checks.emplace_back(finding_check(result, result.finding(id)));
      check.follows_another = id != cause.findings.front();
      if (!cause.summary.empty()) {
        check.detail.insert(0, printable("Cause: " + cause.summary + ".\n\n"));
      }
      if (!check.follows_another && cause.findings.size() > 1) {
        check.detail += printable("\n\n" + further_findings_text(cause));
      }
    }
  }
  for (const Finding& finding : result.findings) {
    if (finding.expected) {
      checks.push_back(finding_check(result, finding));
    }
  }
}

void add_warnings(const Run& run, const Result& result, Checks& checks) {
  // What one shard does not find may be among the pairs of another.
  for (const Gone& gone : result.gone) {
    if (!run.shard) {
      checks.push_back(make_check(CheckKind::gone, Verdict::pass, gone.id,
                                  "expected, but not found: " + gone.reason));
    }
  }
  for (int number = 0; const Race& race : result.all_races()) {
    std::vector<Place> places;
    add_places(result, race.accesses, places);
    checks.push_back(make_check(CheckKind::race, Verdict::pass,
                                fmt::format("data race {}", ++number), race.summary, "", places));
  }
  for (const Finding& warning : result.warnings) {
    const Check shown = finding_check(result, warning);
    checks.push_back(make_check(CheckKind::race, Verdict::pass, "stale read", warning.summary,
                                warning.provenance + "\n\n" + shown.detail, shown.places));
  }
}

bool explains_failure(const Suite& suite) {
  return std::ranges::any_of(suite.checks, [](const Check& check) {
    return check.kind != CheckKind::contract && check.verdict != Verdict::pass;
  });
}

/// Says why a result or a report ended early or lacks evidence.
void add_reasons(Verdict verdict, const std::optional<std::string>& error, Texts reasons,
                 Checks& checks) {
  if (error) {
    reasons.insert(reasons.begin(), *error);
    checks.push_back(run_check(CheckKind::run, Verdict::error, lines_of(reasons)));
  } else if (verdict != Verdict::pass && !reasons.empty()) {
    checks.push_back(run_check(CheckKind::run,
                               verdict == Verdict::violation ? Verdict::inconclusive : verdict,
                               lines_of(reasons)));
  }
}

Suite suite_of(const Run& run, const Result& result) {
  Suite suite{.title = result.title(), .evidence = rows_text(result.evidence_text)};
  Checks& checks = suite.checks;
  if (result.skipped) {
    checks.push_back(run_check(CheckKind::skipped, Verdict::pass, lines_of(result.reasons)));
    return suite;
  }
  for (const auto& [contract, verdict, pairs] : result.cases) {
    checks.push_back(
        make_check(CheckKind::contract, verdict, fmt::format("case {}", name_of(contract)),
                   pairs ? fmt::format("{} of {} pairs held", pairs->held, pairs->total) : "",
                   verdict == Verdict::inconclusive ? lines_of(result.reasons) : ""));
  }
  for (const Replay& replay : result.replays) {
    checks.push_back(make_check(CheckKind::contract, replay.verdict, "replay " + replay.id, ""));
  }
  add_findings(result, checks);
  add_reasons(result.verdict, result.error, result.reasons, checks);
  if (checks.empty() || (result.verdict != Verdict::pass && !explains_failure(suite))) {
    checks.push_back(run_check(CheckKind::run, result.verdict, ""));
  }
  add_warnings(run, result, checks);
  return suite;
}

}  // namespace

std::string_view Check::label() const {
  switch (kind) {
    case CheckKind::expected: return "expected";
    case CheckKind::gone: return "gone";
    case CheckKind::race: return "warning";
    case CheckKind::skipped: return "skipped";
    default: return name_of(verdict);
  }
}

std::vector<Suite> suites_of(const Report& report) {
  const Run& run = report.run;
  std::vector<Suite> suites;
  suites.reserve(report.results.size() + 1);
  for (const Result& result : report.results) {
    suites.push_back(suite_of(run, result));
  }
  Checks checks;
  add_reasons(run.verdict, run.error, report.reasons, checks);
  if (checks.empty() && !run.is_complete()) {
    checks.push_back(run_check(CheckKind::run, Verdict::inconclusive, "The run did not finish."));
  }
  if (checks.empty() && run.verdict != Verdict::pass &&
      std::ranges::none_of(suites, explains_failure)) {
    checks.push_back(run_check(CheckKind::run, run.verdict, "Nothing was tested."));
  }
  if (!checks.empty()) {
    suites.push_back({"atomverify", checks});
  }
  return suites;
}

}  // namespace atomverify::doc
