#include "saved/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace atomverify::saved {
namespace {

Check make_check(Topic topic, Verdict verdict, std::string_view name, std::string_view message,
                 std::string_view detail = "", std::vector<Place> places = {}) {
  return {topic, verdict, one_line(name), one_line(message), printable(detail), std::move(places)};
}

/// A check whose message is the first line of `text`, and whose detail is the rest.
Check run_check(Topic topic, Verdict verdict, std::string_view text) {
  const std::size_t end = text.find('\n');
  return make_check(topic, verdict, "run", text.substr(0, end),
                    end == std::string_view::npos ? "" : text.substr(end + 1));
}

std::string reasons_of(const Json& json) {
  return fmt::format("{}", fmt::join(json.value("reasons", std::vector<std::string>{}), "\n"));
}

void add_place(const Json& result, const Json& source, std::vector<Place>& places) {
  if (const std::string file = text_at(source, "file"); !file.empty()) {
    const std::filesystem::path folder =
        result.contains("adapter") ? text_at(result.at("adapter"), "directory") : "";
    places.push_back({folder / file, source.value("line", 0)});
  }
}

/// A plain write is what usually loses an update, so it leads; the adapter's lines come last.
std::vector<Place> places_of(const Json& result, const Json& finding) {
  std::vector<Place> places;
  Json::array_t moves = finding.value("/witness/interleaving/steps"_json_pointer, Json::array_t{});
  std::stable_partition(moves.begin(), moves.end(),
                        [](const Json& move) { return text_at(move, "action") == "write"; });
  for (const Json& move : moves) {
    add_place(result, move, places);
  }
  for (const Json& entry_set : list_at(finding, "shown_by")) {
    for (const Json& entry : entry_set) {
      add_place(result, entry, places);
    }
  }
  return places;
}

Check finding_check(const Json& result, const Json& finding) {
  const bool expected = finding.contains("expected");
  std::string message = text_at(finding, "summary");
  if (expected) {
    message += ": " + text_at(finding, "expected");
  }
  return make_check(
      expected ? Topic::expected : Topic::finding, expected ? Verdict::pass : Verdict::violation,
      text_at(finding, "id"), message,
      fmt::format("{}\nAgain: {}", text_at(finding, "proof"), text_at(finding, "again")),
      places_of(result, finding));
}

Check case_check(const Json& result, const Json& each) {
  const Verdict verdict = verdict_of(each);
  std::string message;
  if (each.contains("pairs")) {
    const Json& pairs = each.at("pairs");
    message = fmt::format("{} of {} pairs held", pairs.value("held", 0), pairs.value("total", 0));
  }
  return make_check(Topic::contract, verdict, fmt::format("case {}", each.at("case").get<int>()),
                    message, verdict == Verdict::inconclusive ? reasons_of(result) : "");
}

void add_warnings(const Json& result, std::vector<Check>& checks) {
  for (const Json& gone : list_at(result, "gone")) {
    checks.push_back(make_check(Topic::gone, Verdict::pass, text_at(gone, "id"),
                                "expected, but not found: " + text_at(gone, "reason")));
  }
  int number = 0;
  for (const Json& race : list_at(result, "races")) {
    std::vector<Place> places;
    for (const Json& access : list_at(race, "accesses")) {
      add_place(result, access, places);
    }
    checks.push_back(make_check(Topic::race, Verdict::pass, fmt::format("data race {}", ++number),
                                text_at(race, "summary"), "", places));
  }
}

bool explains_failure(const Suite& suite) {
  return std::ranges::any_of(suite.checks, [](const Check& check) {
    return check.topic != Topic::contract && check.verdict != Verdict::pass;
  });
}

/// Says why a result or a report ended early or lacks evidence.
void add_mishap(const Json& json, Suite& suite) {
  const Verdict verdict = verdict_of(json);
  const std::string reasons = reasons_of(json);
  if (json.contains("error")) {
    const std::string error = text_at(json, "error");
    suite.checks.push_back(
        run_check(Topic::run, Verdict::error, reasons.empty() ? error : error + '\n' + reasons));
  } else if (verdict != Verdict::pass && !reasons.empty()) {
    suite.checks.push_back(run_check(
        Topic::run, verdict == Verdict::violation ? Verdict::inconclusive : verdict, reasons));
  }
}

std::string evidence_of(const Json& result) {
  std::string text;
  for (const Json& row : list_at(result, "evidence_text")) {
    text += fmt::format("  {:<11} {}\n", text_at(row, "label"), text_at(row, "text"));
  }
  return printable(text);
}

Suite suite_of(const Json& result) {
  Suite suite{.title = one_line(text_at(result, "subject") + " on " + text_at(result, "backend")),
              .evidence = evidence_of(result)};
  std::vector<Check>& checks = suite.checks;
  if (result.value("skipped", false)) {
    checks.push_back(run_check(Topic::skipped, Verdict::pass, reasons_of(result)));
    return suite;
  }
  for (const Json& each : list_at(result, "cases")) {
    checks.push_back(case_check(result, each));
  }
  for (const Json& replay : list_at(result, "replays")) {
    checks.push_back(
        make_check(Topic::contract, verdict_of(replay), "replay " + text_at(replay, "id"), ""));
  }
  for (const Json& finding : list_at(result, "findings")) {
    checks.push_back(finding_check(result, finding));
  }
  add_mishap(result, suite);
  const Verdict verdict = verdict_of(result);
  if (checks.empty() || (verdict != Verdict::pass && !explains_failure(suite))) {
    checks.push_back(run_check(Topic::run, verdict, ""));
  }
  add_warnings(result, checks);
  return suite;
}

}  // namespace

std::string_view Check::label() const {
  switch (topic) {
    case Topic::expected: return "expected";
    case Topic::gone: return "gone";
    case Topic::race: return "warning";
    case Topic::skipped: return "skipped";
    default: return name_of(verdict);
  }
}

std::vector<Suite> suites_of(const Json& report) {
  std::vector<Suite> suites;
  for (const Json& result : list_at(report, "results")) {
    suites.push_back(suite_of(result));
    if (report.contains("shard")) {
      std::erase_if(suites.back().checks,
                    [](const Check& check) { return check.topic == Topic::gone; });
    }
  }
  Suite whole{.title = "atomverify"};
  add_mishap(report, whole);
  if (whole.checks.empty() && !report.value("complete", true)) {
    whole.checks.push_back(run_check(Topic::run, Verdict::inconclusive, "The run did not finish."));
  }
  if (const Verdict verdict = verdict_of(report); verdict != Verdict::pass &&
                                                  whole.checks.empty() &&
                                                  std::ranges::none_of(suites, explains_failure)) {
    whole.checks.push_back(run_check(Topic::run, verdict, "Nothing was tested."));
  }
  if (!whole.checks.empty()) {
    suites.push_back(std::move(whole));
  }
  return suites;
}

}  // namespace atomverify::saved
