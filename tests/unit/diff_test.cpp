#include "report/diff.hpp"

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

struct Difference {
  std::string text;
  std::string json;
  bool same;
};

using Lines = std::vector<std::string>;

Json listed(const std::string& operation, const std::string& type = "i32", int line = 1) {
  return {{"operation", operation}, {"type", type}, {"listing", 0}, {"line", line}};
}

Json list(const Json& only) { return Json::array({only}); }

/// Passes case 4, but for what `fields` replaces.
Json result(const Json& fields = Json::object()) {
  Json json = R"({"backend": "omp", "subject": "lib", "verdict": "pass", "compiler": "GCC 12",
                  "engines": ["sequential", "stress", "explore", "tsan"],
                  "cases": [{"case": 4, "verdict": "pass"}], "findings": []})"_json;
  json["entries"] = {listed("add"), listed("cas"), listed("min")};
  json.update(fields);
  return json;
}

Json broken_result() {
  Json json = result(R"({"verdict": "violation", "cases": [{"case": 4, "verdict": "violation"}],
      "findings": [{"id": "not-atomic:add+cas", "kind": "not-atomic", "engine": "stress",
                    "summary": "add and cas clash", "breaks": [3, 4]}]})"_json);
  json["findings"][0]["shown_by"] = list({listed("add"), listed("cas")});
  return json;
}

Json report(const std::vector<Json>& results) {
  return {{"schema", 1}, {"verdict", "pass"}, {"results", results}};
}

Difference diff_texts(const std::string& a, const std::string& b) {
  const Workspace workspace;
  workspace.write("a.json", a);
  workspace.write("b.json", b);
  const auto [comparison, text] =
      doc::diff_reports(workspace.path("a.json"), workspace.path("b.json"));
  return {text, json_text(comparison), comparison.verdict == Verdict::pass};
}

Difference diff_lists(const std::vector<Json>& a, const std::vector<Json>& b) {
  return diff_texts(report(a).dump(), report(b).dump());
}

Difference diff_results(const Json& a, const Json& b) {
  return diff_lists(std::vector<Json>(1, a), std::vector<Json>(1, b));
}

/// The differences of one topic in the JSON, each as "item: a -> b".
Lines changes(const Difference& difference, const std::string& topic) {
  const auto side = [](const Json& value) { return value.is_null() ? Json("-") : value; };
  const Json json = Json::parse(difference.json);
  Lines lines;
  for (const Json& change : json.at("differences")) {
    if (change.at("topic") == topic) {
      lines.push_back(change.at("item").get<std::string>() + ": " +
                      side(change.at("a")).get<std::string>() + " -> " +
                      side(change.at("b")).get<std::string>());
    }
  }
  return lines;
}

/// Every cell held, but for that of the first two labels.
Json grid(const Lines& labels, const std::string& state) {
  Json json{{"labels", labels}};
  for (std::size_t row = 0; row < labels.size(); ++row) {
    for (std::size_t column = 0; column < labels.size(); ++column) {
      json["cells"][row][column]["state"] = row + column == 1 ? state : "held";
    }
  }
  return json;
}

/// A million calls, with repeats from 10% under to 10% over the median.
Json point(int addresses, int threads, double seconds) {
  return {{"addresses", addresses},       {"threads", threads},
          {"calls", 1'000'000},           {"median_seconds", seconds},
          {"min_seconds", seconds * 0.9}, {"max_seconds", seconds * 1.1}};
}

Json timed(const std::vector<Json>& points) {
  return result({{"bench", list({{"entry", listed("add")}, {"points", points}})}});
}

}  // namespace

TEST_CASE("Seeds, timings, lines and evidence counts are no difference", "[diff]") {
  Json a = report({broken_result(), result({{"backend", "threads"}})});
  Json b = a;
  b.update({{"seed", 7}, {"seconds", 3.5}, {"command", "verify --seed 7"}});
  b["results"][0]["entries"][0]["line"] = 99;
  b["results"][0]["findings"][0]["shown_by"][0][0]["line"] = 99;
  b["results"][0]["cases"][0]["pairs"] = {{"held", 5}};
  b["results"][0]["evidence"]["stress"]["rounds"] = 9;
  std::swap(b["results"][0], b["results"][1]);
  const Difference difference = diff_texts(a.dump(), b.dump());
  const Json json = Json::parse(difference.json);
  CHECK(difference.same);
  CHECK(json.at("schema") == 1);
  CHECK(json.at("verdict") == "pass");
  CHECK(json.at("differences") == Json::array());
}

TEST_CASE("Another set-up is told, and leaves the results the same", "[diff]") {
  const Difference difference = diff_results(
      result(), result({{"subject", "other"},
                        {"backend", "threads"},
                        {"compiler", "Clang 14"},
                        {"adapter", {{"flags", list("-O3")}, {"definitions", {"A", "B=1"}}}},
                        {"entries", {listed("add"), listed("add", "f32"), listed("cas")}}}));
  CHECK(difference.same);
  CHECK(changes(difference, "setup") ==
        Lines{"backend: omp -> threads", "compiler: GCC 12 -> Clang 14", "definitions: - -> A B=1",
              "flags: - -> -O3", "subject: lib -> other", "entries removed: min on i32 -> -",
              "entries added: - -> add on f32"});
  CHECK_THAT(difference.text, Has("lib on omp -> other on threads"));
}

TEST_CASE("Results pair by what singles them out", "[diff]") {
  const auto on = [](const char* backend, const char* memory, const char* verdict) {
    return result({{"backend", backend}, {"verdict", verdict}, {"device", {{"memory", memory}}}});
  };
  CHECK(diff_lists({on("cuda", "global", "pass"), on("cuda", "shared", "violation")},
                   {on("hip", "shared", "violation"), on("hip", "global", "pass")})
            .same);

  const Json skipped = result({{"backend", "hip"}, {"verdict", "unavailable"}, {"skipped", true}});
  CHECK(diff_lists({skipped, result()}, std::vector<Json>(1, result({{"subject", "x"}}))).same);

  const Difference strangers =
      diff_lists({result(), result({{"subject", "x"}})}, {result({{"subject", "y"}}), result()});
  CHECK_FALSE(strangers.same);
  CHECK(changes(strangers, "result") == Lines{"verdict: pass -> -", "verdict: - -> pass"});
}

TEST_CASE("A finding that came or went is a difference", "[diff]") {
  const Difference mended = diff_results(broken_result(), result());
  CHECK_FALSE(mended.same);
  CHECK(Json::parse(mended.json).at("verdict") == "violation");
  CHECK(changes(mended, "verdict") ==
        Lines{"result: violation -> pass", "case 4: violation -> pass"});
  CHECK(changes(mended, "finding") == Lines{"not-atomic:add+cas: found -> not found"});
  CHECK_THAT(mended.text, Has("add and cas clash"));
  CHECK(changes(diff_results(result(), broken_result()), "finding") ==
        Lines{"not-atomic:add+cas: not found -> found"});
}

TEST_CASE("A finding that the other run could not have met is untested, not gone", "[diff]") {
  const auto [fields, why] = GENERATE(table<std::string, std::string>({
      {R"({"cases": [{"case": 2, "verdict": "pass"}]})", "case 3 or 4 was not run"},
      {R"({"entries": [{"operation": "add", "type": "i32"}, {"operation": "cas", "type": "i64"}]})",
       "cas on i32 was not run"},
      {R"({"engines": ["sequential"]})", "the stress engine"},
      {R"({"verdict": "unavailable"})", "was unavailable"},
      {R"({"replays": [{"id": "crash:min", "verdict": "pass"}]})", "not replayed"},
      {R"({"not_covered": [{"engine": "all", "entries": [{"operation": "add", "type": "i32"}]}]})",
       "add on i32 was not covered"},
      {R"({"findings": [{"id": "wrong-result:add", "engine": "sequential",
                         "shown_by": [[{"operation": "add", "type": "i32"}]]}]})",
       "add on i32 fails on one thread"},
  }));
  const Difference difference = diff_results(broken_result(), result(Json::parse(fields)));
  CHECK_FALSE(difference.same);
  CHECK(changes(difference, "finding").at(0) == "not-atomic:add+cas: found -> untested");
  CHECK_THAT(difference.text, Has(why));
}

TEST_CASE("Grids and groups are compared by label, where both runs have it", "[diff]") {
  const auto matrix = [](const Json& operations, const char* groups) {
    return result({{"matrix", {{"operations", operations}, {"groups", Json::parse(groups)}}}});
  };
  const Json split = matrix(grid({"add", "cas", "min"}, "broken"), R"([["add", "min"], ["cas"]])");
  Json narrowed = matrix(grid({"cas", "add"}, "broken"), R"([["cas"], ["add"]])");
  narrowed["entries"].erase(2);
  CHECK(diff_results(split, narrowed).same);
  CHECK(diff_results(split, result()).same);

  const Difference joined = diff_results(
      split, matrix(grid({"cas", "add", "min"}, "held"), R"([["min", "cas", "add"]])"));
  CHECK(changes(joined, "operation-grid") == Lines{"add with cas: broken -> held"});
  CHECK(changes(joined, "groups") == Lines{"operations: {add, min} {cas} -> {add, cas, min}"});

  const auto types = [](const char* state) {
    return result({{"matrix", {{"types", grid({"i8", "i32"}, state)}}}});
  };
  CHECK(changes(diff_results(types("held"), types("no-evidence")), "type-grid") ==
        Lines{"i32 with i8: held -> no-evidence"});
  CHECK(diff_results(types("held"), types("absent")).same);
}

TEST_CASE("Probe answers are compared for each policy, operation and type", "[diff]") {
  const auto probed = [](const char* side_of_min) {
    const Json answers{{{"side", "kept"}, {"entries", list(listed("add"))}},
                       {{"side", side_of_min}, {"entries", list(listed("min"))}}};
    return result({{"probe", list({{"policy", "subnormals"}, {"answers", answers}})}});
  };
  CHECK(diff_results(probed("kept"), probed("kept")).same);
  const Difference difference = diff_results(probed("kept"), probed("flushed"));
  CHECK_FALSE(difference.same);
  CHECK(changes(difference, "probe") == Lines{"subnormals for min on i32: kept -> flushed"});
}

TEST_CASE("Race warnings and gaps in coverage are results, wherever their lines are", "[diff]") {
  const auto racy = [](int line) {
    const Json accesses{{{"access", "write"}, {"line", line}}, {{"access", "read"}, {"line", 1}}};
    return result({{"races", list({{"summary", "line " + std::to_string(line)},
                                   {"entries", list(listed("min", "i32", line))},
                                   {"accesses", accesses}})}});
  };
  CHECK(diff_results(racy(3), racy(8)).same);
  CHECK(changes(diff_results(result(), racy(3)), "race") ==
        Lines{"min (read against write): not found -> found"});
  CHECK(changes(diff_results(racy(3), result({{"engines", list("stress")}})), "race") ==
        Lines{"min (read against write): found -> untested"});

  const auto unseen = [](const char* engine) {
    const Json gap{{"engine", engine}, {"entries", list(listed("add"))}, {"why", "assembly"}};
    return result({{"not_covered", list(gap)}});
  };
  CHECK(changes(diff_results(result(), unseen("explore")), "not-covered") ==
        Lines{"explore for add on i32: covered -> not covered"});
  CHECK(changes(diff_results(unseen("all"), result()), "not-covered") ==
        Lines{"all engines for add on i32: not covered -> covered"});
  CHECK(diff_results(unseen("explore"), result({{"engines", list("stress")}})).same);
}

TEST_CASE("A speed changes only beyond the spreads, and never changes the verdict", "[diff]") {
  const Json before = timed({point(1, 2, 1.0), point(2, 2, 1.0)});
  const Difference difference = diff_results(before, timed({point(1, 2, 0.25), point(2, 2, 1.2)}));
  const Json speeds = Json::parse(difference.json).at("speeds");
  CHECK(difference.same);
  CHECK(speeds.at(0).at("ratio") == 4.0);
  CHECK(speeds.at(0).at("changed") == true);
  CHECK(speeds.at(1).at("changed") == false);
  CHECK_THAT(difference.text, Has("1 -> 4 M calls/s, ratio 4, faster") && Has("within the spread"));

  const Json wider = timed({point(1, 8, 2.0), point(2, 8, 1.0), point(8, 8, 0.5)});
  CHECK_THAT(diff_results(before, wider).text,
             Has("1 address, 2 against 8 threads: 1 -> 0.5 M calls/s, ratio 0.5, slower") &&
                 Has("2 against 8 addresses, 2 against 8 threads: 1 -> 2 M"));
}

TEST_CASE("A run that failed before any result differs from one that ran", "[diff]") {
  const std::string failed = R"({"schema": 1, "verdict": "error", "error": "why", "results": []})";
  const Difference difference = diff_texts(failed, report(std::vector<Json>(1, result())).dump());
  CHECK(changes(difference, "verdict") == Lines{"report: error -> pass"});
  CHECK_THROWS_WITH(diff_texts(failed, failed), Has("holds a result"));
}

TEST_CASE("What is no report is refused by its name", "[diff]") {
  const auto with = [](const Json& fields) {
    return report(std::vector<Json>(1, result(fields))).dump();
  };
  const std::string good = with(Json::object());
  const std::vector<std::pair<std::string, std::string>> reports{
      {good.substr(0, good.size() / 2), "parse error"},
      {"[1, 2]", "not a report"},
      {R"({"schema": 2})", "schema 2"},
      {R"({"schema": 1, "verdict": "pass"})", "'results' not found"},
      {with({{"subject", 5}}), "must be string"},
      {with({{"findings", "none"}}), "is string"},
      {with(R"({"matrix": {"types": {"labels": ["i8"], "cells": []}}})"_json), "out of range"},
      {with(timed({point(1, 2, 0.0), point(2, 2, 1.0)})), "above 0"}};
  for (const auto& [text, cause] : reports) {
    CHECK_THROWS_WITH(diff_texts(good, text), Has("b.json") && Has(cause));
  }
  const Workspace workspace;
  CHECK_THROWS_WITH(doc::diff_reports(workspace.path("lost.json"), workspace.path("lost.json")),
                    Has("cannot read the report") && Has("lost.json"));
}

TEST_CASE("A new warning of a stale read is a difference, whichever finding it would be") {
  Json warned = result();
  warned["warnings"] = broken_result().at("findings");
  CHECK(changes(diff_results(result(), warned), "race") == Lines{"stale read: not found -> found"});
  Json otherwise = warned;
  otherwise["warnings"][0]["id"] = "not-atomic:add";
  CHECK(diff_results(warned, otherwise).same);
}

}  // namespace atomverify::testing
