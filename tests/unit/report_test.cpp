#include <cstdlib>
#include <pugixml.hpp>

#include "report/diff.hpp"
#include "report/merge.hpp"
#include "report/render/render.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing::saved_reports {
namespace {

using doc::Expectation;

doc::Report parsed(const Json& report) { return doc::parse_report(report.dump()); }

struct Merged {
  std::string text;
  std::string json;
  Verdict verdict;
};

/// A passing report with these changes to its one result.
Json report_with(const Json& changes = Json::object()) {
  Json report = R"({
    "schema": 1, "verdict": "pass", "action": "gate", "version": "1", "seed": 7, "seconds": 2.0,
    "results": [{
      "backend": "omp", "subject": "lib", "verdict": "pass", "compiler": "GCC 12", "reasons": [],
      "skipped": false, "findings": [], "entries": [{"operation": "add", "type": "i32"}],
      "cases": [{"case": 4, "verdict": "pass", "pairs": {"total": 5, "held": 5, "set_aside": 0,
                 "without_evidence": 0, "fewest_control_catches": 40}}],
      "evidence": {"sequential": {"entries": 1, "calls": 600},
                   "stress": {"control_rounds": 9},
                   "storm": {"operations": 10, "most_calls": 8, "seconds": 0.5}},
      "evidence_text": [{"label": "pairs", "text": "5 of 5 held"},
                        {"label": "not tested", "text": "mul"}]}]})"_json;
  Json& result = report["results"][0];
  result.update(changes);
  report["verdict"] = result["verdict"];
  for (Json& each : result["cases"]) {
    each["verdict"] = result["verdict"];
  }
  return report;
}

Json lost_update(const std::string& type = "i32", std::size_t threads = 2) {
  const Json step{
      {"operation", "add"},          {"type", type}, {"cxx_type", "int"}, {"listing", 0},
      {"file", "/repo/adapter.cpp"}, {"line", 9},    {"offset", 0},       {"operands", {"0x1"}}};
  const Json entry_set = Json::array({step});
  return {{"id", "not-atomic:add"},
          {"kind", "not-atomic"},
          {"engine", "stress"},
          {"breaks", {2, 4}},
          {"summary", "add is not atomic"},
          {"shown_by", Json::array({entry_set})},
          {"proof", "final 1\nShown by:\n  add on " + type + '\n'},
          {"witness",
           {{"initial", "0x0"},
            {"seen", 1},
            {"rounds", 1},
            {"shrunk", true},
            {"threads", std::vector<Json>(threads, entry_set)}}}};
}

Json tolerated(Json finding) {
  finding["expected"] = "known";
  return finding;
}

Json report_of(const Json& finding) {
  return report_with({{"verdict", finding.contains("expected") ? "pass" : "violation"},
                      {"findings", Json::array({finding})}});
}

Json changed(Json json, const std::string& pointer, const Json& value) {
  json[Json::json_pointer(pointer)] = value;
  return json;
}

Json skipped_report() {
  return report_with({{"verdict", "unavailable"},
                      {"skipped", true},
                      {"reasons", {"no device"}},
                      {"cases", Json::array()},
                      {"entries", Json::array()}});
}

Json report_of_gone() {
  return report_with({{"gone", R"([{"id": "hang:cas", "reason": "old"}])"_json}});
}

Json shard(int index, int count, const Json& report = report_with()) {
  return changed(report, "/shard",
                 {{"index", index}, {"part", index % count}, {"count", count}, {"campaign", "c"}});
}

/// The files are called 0.json, 1.json and so on.
Merged merge(const std::vector<Json>& reports) {
  const Workspace workspace;
  std::vector<std::filesystem::path> paths;
  for (const Json& report : reports) {
    paths.push_back(workspace.path(std::to_string(paths.size()) + ".json"));
    write_whole(paths.back(), report.dump());
  }
  const doc::Report merged = doc::merge_reports(paths);
  return {merged_text(merged), json_text(merged), merged.run.verdict};
}

Json merged_result(const std::vector<Json>& reports) {
  return Json::parse(merge(reports).json).at("results").at(0);
}

std::string in_junit(const doc::Report& report, const char* xpath) {
  pugi::xml_document document;
  REQUIRE(document.load_string(junit_text(report).c_str()));
  return pugi::xpath_query(xpath).evaluate_string(document);
}

std::vector<Expectation> expectations_from(const std::string& text) {
  const Workspace workspace;
  workspace.write("known.toml", text);
  return doc::read_expectations(workspace.path("known.toml"));
}

std::string repeated(const std::string& piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) {
    text += piece;
  }
  return text;
}

}  // namespace

TEST_CASE("JUnit fails a finding with its proof, and skips what is tolerated", "[saved]") {
  const doc::Report broken = parsed(report_of(lost_update()));
  CHECK(in_junit(broken, "concat(/*/@tests, /*/@failures, /*/@errors)") == "220");
  CHECK_THAT(in_junit(broken, "//testcase[@name='not-atomic:add']/failure"), Has("final 1"));
  const doc::Report known = parsed(report_of(tolerated(lost_update())));
  CHECK(in_junit(known, "concat(/*/@failures, /*/@errors, /*/@skipped)") == "001");
  CHECK_THAT(in_junit(known, "//skipped/@message"), Has("known"));
  CHECK_THAT(in_junit(parsed(skipped_report()), "//skipped/@message"), Has("no device"));
}

TEST_CASE("No report that does not pass looks green in CI", "[saved]") {
  for (const Json& report :
       {report_with({{"verdict", "inconclusive"}, {"reasons", {"one core"}}}),
        report_with({{"verdict", "inconclusive"}, {"cases", Json::array()}}),
        report_with({{"verdict", "error"}, {"error", "does not build"}}), skipped_report(),
        changed(skipped_report(), "/results/0/skipped", false),
        changed(report_with(), "/complete", false),
        R"({"schema": 1, "verdict": "error", "error": "bad usage", "results": []})"_json}) {
    CAPTURE(report.dump());
    CHECK(in_junit(parsed(report), "/*/@errors > 0") == "true");
    CHECK_THAT(github_annotations(parsed(report)), Has("::error "));
  }
  CHECK(in_junit(parsed(report_with()), "/*/@errors + /*/@failures") == "0");
  CHECK(github_annotations(parsed(report_with())).empty());
}

TEST_CASE("A user's text stays text", "[saved]") {
  doc::Report report = parsed(report_of(changed(lost_update(), "/proof", "```\n::error::100%\r")));
  report.results.at(0).subject = std::string("<b>&\"]]>`,\n\x01") + '\0' + "\uFFFF\xFF";
  const std::string name = "<b>&\"]]>`, \\x01\\x00\uFFFD\uFFFD on omp";
  CHECK(in_junit(report, "//testsuite/@name") == name);
  CHECK_THAT(github_summary(report), Has("### `` " + name + " ``\n") && Has("````text\n```\n"));
  const std::string annotations = github_annotations(report);
  CHECK(std::ranges::count(annotations, '\n') == 1);
  CHECK_THAT(annotations, Has("not-atomic%3Aadd (<b>&\"]]>`%2C ") && Has("%0A::error::100%25"));
}

TEST_CASE("An annotation marks the header's write, or else the adapter's line", "[saved]") {
  const Json explored = changed(lost_update(), "/witness/interleaving/steps", R"([
    {"action": "write", "file": "/repository/other.h", "line": 1},
    {"action": "read", "file": "/repo/a,b.h", "line": 3},
    {"action": "write", "file": "/repo/src/../a,b.h", "line": 4}])"_json);
  setenv("GITHUB_WORKSPACE", "/repo", 1);
  const std::string with_moves = github_annotations(parsed(report_of(explored)));
  const std::string known = github_annotations(parsed(report_of(tolerated(lost_update()))));
  unsetenv("GITHUB_WORKSPACE");
  CHECK_THAT(with_moves, Has("::error file=a%2Cb.h,line=4,"));
  CHECK_THAT(known, Has("::notice file=adapter.cpp,line=9,"));
  CHECK_THAT(github_annotations(parsed(report_of(lost_update()))), Has("file=/repo/adapter.cpp,"));
  CHECK_THAT(github_annotations(parsed(report_of_gone())), Has("::warning title=gone hang%3Acas"));
}

TEST_CASE("A long summary is cut short", "[saved]") {
  const Json report = report_of(changed(lost_update(), "/proof", std::string(1 << 20, 'x')));
  const std::string summary = github_summary(parsed(report));
  CHECK(summary.size() < 1 << 20);
  CHECK_THAT(summary, Has("atomverify: violation") && Has("too long"));
}

TEST_CASE("Shards' counts add up, and their bounds do not", "[merge]") {
  const std::string pairs = "/results/0/cases/0/pairs";
  const Json idle = changed(report_with(), pairs, {{"total", 0}, {"fewest_control_catches", 0}});
  const Json weak = changed(report_with(), pairs + "/fewest_control_catches", 13);
  const std::vector<Json> shards{shard(3, 3, weak), shard(1, 3, idle), shard(2, 3)};
  CHECK(merge(shards).verdict == Verdict::pass);
  const Json result = merged_result(shards);
  CHECK(result.at("cases").at(0).at("pairs") == R"({"total": 10, "held": 10, "set_aside": 0,
    "without_evidence": 0, "fewest_control_catches": 13})"_json);
  const Json sums = R"({"sequential": {"entries": 1, "calls": 1800},
    "storm": {"operations": 30, "most_calls": 8, "seconds": 1.5}})"_json.flatten();
  for (const auto& [pointer, sum] : sums.items()) {
    CHECK(result.at("evidence").at(Json::json_pointer(pointer)) == sum);
  }
  CHECK_THAT(result.at("evidence_text").dump(),
             Has("10 of 10 held") && Has("1,800 calls") && Has("mul") && !Has("5 of 5"));
}

TEST_CASE("Findings unite by id, and the merged report reads like any other", "[merge]") {
  const Merged merged = merge({shard(0, 2, report_of(lost_update("i32", 3))),
                               shard(1, 2, report_of(lost_update("u32", 2)))});
  CHECK(merged.verdict == Verdict::violation);
  CHECK_THAT(merged.text,
             Has("add on u32\n  /repo/adapter.cpp:9: add on i32") && Has("Verdict: violation"));
  const Json findings = Json::parse(merged.json).at("results").at(0).at("findings");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].at("witness").at("threads").size() == 2);
  CHECK(findings[0].at("shown_by").size() == 2);

  const Workspace workspace;
  const auto path = workspace.path("merged.json");
  write_whole(path, merged.json);
  CHECK(doc::read_report(path).results.at(0).findings.size() == 1);
  CHECK_THAT(json_text(doc::diff_reports(path, path).comparison), Has("\"pass\""));
  CHECK(in_junit(doc::parse_report(merged.json), "/*/@failures") == "2");
}

TEST_CASE("A finding is expected, or gone, only if all shards say so", "[merge]") {
  const Json known = report_of(tolerated(lost_update()));
  CHECK(merge({shard(0, 2, known), shard(1, 2, known)}).verdict == Verdict::pass);
  const Json mixed =
      merged_result({shard(0, 2, known), shard(1, 2, report_of(lost_update("u32", 3)))});
  CHECK(mixed.at("verdict") == "violation");
  CHECK(!mixed.at("findings").at(0).contains("expected"));

  const Json gone = report_of_gone();
  CHECK(merged_result({shard(0, 2, gone), shard(1, 2, gone)}).contains("gone"));
  CHECK(!merged_result({shard(0, 2, gone), shard(1, 2)}).contains("gone"));
  CHECK(!merged_result({shard(0, 2, gone)}).contains("gone"));
}

TEST_CASE("Races and gaps are listed once", "[merge]") {
  const Json first = report_with(R"({"not_covered": [{"why": "asm"}],
    "races": [{"accesses": [{"line": 1}, {"line": 2}]}]})"_json);
  const Json second = report_with(R"({"not_covered": [{"why": "asm"}, {"why": "library"}],
    "races": [{"accesses": [{"line": 2}, {"line": 1}]}, {"accesses": [{"line": 3}]}]})"_json);
  const Json result = merged_result({shard(0, 2, first), shard(1, 2, second)});
  CHECK(result.at("races").size() == 2);
  CHECK(result.at("not_covered").size() == 2);
}

TEST_CASE("A campaign with a hole is inconclusive, unless it found a violation", "[merge]") {
  const Json unfinished = changed(report_with(), "/complete", false);
  const Json unstarted =
      changed(changed(unfinished, "/results", Json::array()), "/verdict", "error");
  for (const auto& [others, hole] : std::vector<std::pair<std::vector<Json>, std::string>>{
           {{}, "Missing: shard 1/2."},
           {{shard(1, 2, unfinished)}, "Shard 1/2 did not finish"},
           {{shard(1, 2, unstarted)}, "Shard 1/2 did not finish"}}) {
    std::vector<Json> shards = others;
    shards.push_back(shard(0, 2));
    CHECK(merge(shards).verdict == Verdict::inconclusive);
    CHECK_THAT(merge(shards).text, Has(hole));
    CHECK(merged_result(shards).at("cases").at(0).at("verdict") == "inconclusive");
    shards.back() = shard(0, 2, report_of(lost_update()));
    CHECK(merge(shards).verdict == Verdict::violation);
  }
  const Json without_device = changed(skipped_report(), "/verdict", "pass");
  CHECK(merge({shard(0, 2, without_device), shard(1, 2)}).verdict == Verdict::inconclusive);
  CHECK(merge({unfinished}).verdict == Verdict::inconclusive);
  CHECK_THAT(merge({shard(1, 2'000'000'000)}).text, Has("and 1999999979 more"));
}

TEST_CASE("Whole reports stand side by side, under the gravest verdict", "[merge]") {
  std::vector<Json> reports;
  for (const auto& [verdict, code] : std::vector<std::pair<std::string, int>>{
           {"pass", 0}, {"inconclusive", 3}, {"unavailable", 4}, {"error", 2}, {"violation", 1}}) {
    reports.insert(reports.begin(), report_with({{"verdict", verdict}}));
    const Merged merged = merge(reports);
    CHECK(merged.verdict == static_cast<Verdict>(code));
    CHECK(Json::parse(merged.json).at("results").size() == reports.size());
  }
}

TEST_CASE("Reports that do not belong together are refused by name", "[merge]") {
  const Json second = shard(1, 2);
  for (const auto& [other, cause] : std::vector<std::pair<Json, std::string>>{
           {shard(2, 2), "0/2 and 2/2 are the same"},
           {shard(1, 3), "the other of 3"},
           {changed(second, "/shard/campaign", "d"), "different campaigns"},
           {changed(second, "/version", "2"), "versions 1 and 2"},
           {changed(second, "/results/0/compiler", "Clang 14"), "Clang 14"},
           {changed(second, "/shard/count", 0), "no shard 1/0"},
           {changed(second, "/shard/index", -1), "index is -1"},
           {changed(second, "/results/0/verdict", "fine"), "unknown verdict"},
           {changed(second, "/action", "bench"), "cannot be merged"},
           {report_with(), "whole report"},
           {changed(report_with(), "/error", "bad usage"), "bad usage"},
           {Json::parse(merge({second}).json), "merged already"}}) {
    CHECK_THROWS_WITH(merge({shard(0, 2), other}), Has("1.json") && Has(cause));
  }
  CHECK_THROWS_WITH(merge({report_with(), report_with()}), Has("repeated"));
  CHECK_THROWS_WITH(merge({}), Has("no reports"));
}

TEST_CASE("A deeply nested report is refused, but brackets in its text are fine", "[saved]") {
  const Workspace workspace;
  const std::string open(1'000'000, '[');
  workspace.write("deep.json",
                  "{\"schema\": 1, \"a\": " + open + std::string(open.size(), ']') + "}");
  CHECK_THROWS_WITH(doc::read_report(workspace.path("deep.json")),
                    Has("deep.json") && Has("nested"));
  workspace.write("flat.json", changed(report_with(), "/command", '"' + open).dump());
  CHECK(doc::read_report(workspace.path("flat.json")).run.command == '"' + open);
}

TEST_CASE("Expectations read the same with CRLF and a byte-order mark", "[expectations]") {
  const std::string end = GENERATE("\n", "\r\n");
  const std::string start = GENERATE("", "\xEF\xBB\xBF");
  CHECK(expectations_from(start + "[[finding]]" + end + "id = 'hang:my op'" + end +
                          "reason = '''a" + end + "b'''" + end + "backends = ['omp']" + end) ==
        std::vector<Expectation>{{"hang:my op", "a\nb", {}, {"omp"}}});
}

TEST_CASE("Bad expectations are refused with the file, the line and the cause", "[expectations]") {
  const std::string good = "[[finding]]\nid = 'hang:cas'\nreason = 'r'\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {good + "type = ['i32']", "line 4: unknown key 'type'"},
           {good + "types = []", "line 4: types must list"},
           {good + "backends = [1]", "line 4: each of backends"},
           {good + good, "line 4: hang:cas is repeated from line 1"},
           {good.substr(0, good.size() - 2), "line 3: invalid TOML"},
           {"[[finding]]\nid = 'hang:cas'", "line 1: this finding has no reason"},
           {"[[finding]]\nid = 'hang:cas'\nreason = ' '", "line 3: reason must be"},
           {"[[finding]]\nid = 'add+cas'\nreason = 'r'", "line 2: 'add+cas' is not an id"},
           {"[[finding]]\nid = 'hang:'\nreason = 'r'", "line 2: 'hang:' is not an id"},
           {"[finding]", "line 1: each finding must start with [[finding]]"},
           {"added = 1\nformat = 2", "line 2: it has format 2"},
           {"[package]\nname = 'x'", "line 1: unknown key 'package'"},
           {"[{\"schema\": 1}]", "line 1: invalid TOML"},
           {"a = " + std::string(500'000, '['), "line 1: invalid TOML"},
           {"\n" + repeated("a.", 400'000) + "a = 1", "line 2: more than 256 dots"},
           {std::string(2 << 20, '#'), "1 MiB"}}) {
    CHECK_THROWS_WITH(expectations_from(text), Has("known.toml") && Has(cause));
  }
}

TEST_CASE("Written expectations read back, and keep what a user wrote", "[expectations]") {
  const std::string odd = "crash:\"my\\op\"\n\x7f\u00e9";
  const Json finding = changed(changed(lost_update(), "/id", odd), "/summary", "two\nlines\x01");
  const std::string text = expectations_text(parsed(report_of(finding)), {});
  CHECK_THAT(text, Has("# two lines"));
  CHECK(expectations_from(text) ==
        std::vector<Expectation>{{odd, "Not explained yet", {"i32"}, {}, {"stress on omp"}}});

  const std::vector<Expectation> earlier{{"crash:mul", "not run today"},
                                         {"hang:cas", "old"},
                                         {"not-atomic:add", "mine", {"u8"}, {"cuda"}}};
  const Json report = changed(report_of_gone(), "/results/0/findings/0", lost_update());
  CHECK(expectations_from(expectations_text(parsed(report), earlier)) ==
        std::vector<Expectation>{
            earlier[0],
            {"not-atomic:add", "mine", {"i32", "u8"}, {"cuda", "omp"}, {"stress on omp"}}});

  // What one shard does not find may be in the share of another.
  const Json of_a_shard = shard(0, 2, report);
  CHECK(expectations_from(expectations_text(parsed(of_a_shard), earlier)).at(1) == earlier[1]);
}

}  // namespace atomverify::testing::saved_reports
