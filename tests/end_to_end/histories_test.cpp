#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// So little time that only the work that every run does is done.
Run search_briefly(const std::string& file, const std::string& more) {
  return Workspace().verify(fmt::format("--engine explore --time 10ms --json - --adapter {} {}",
                                        in_source("tests/search/" + file), more));
}

Json stage_of(const Run& run, const std::string& name) {
  const Json stages = run.result().at("evidence").at("explore").at("histories");
  const auto stage = std::find_if(stages.begin(), stages.end(),
                                  [&](const Json& each) { return each.at("stage") == name; });
  REQUIRE(stage != stages.end());
  return *stage;
}

}  // namespace

TEST_CASE("A fault that needs a setting is caught, told in few lines, and replayed",
          "[histories][sweep]") {
  const auto [file, more, id, told] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"first-use.cpp", "--types i32", "not-atomic:add", "No call was made before"},
          {"first-use.cpp", "--types u32", "not-atomic:add", "No call was made before"},
          {"first-use.cpp", "--types i64", "not-atomic:add", "No call was made before"},
          {"first-use.cpp", "--types u64", "not-atomic:add", "No call was made before"},
          {"first-use.cpp", "--types i16", "not-atomic:add", "No call was made before"},
          {"long-history.cpp", "--types i32", "not-atomic:add", "one after each access"},
          {"long-history.cpp", "--types f32", "not-atomic:max", "Thread 1 makes 1,00"},
          {"long-history.cpp", "--types u32", "not-atomic:add", "had made 65,535 calls"},
          {"long-history.cpp", "--types i16", "not-atomic:add", "thread 3"},
          {"long-history.cpp", "--types i64", "not-atomic:add", "128 calls, all while"},
          {"long-history.cpp", "--types u64", "not-atomic:add", "32,768 calls, all while"},
          {"long-history.cpp", "--types u8", "neighbour-damaged:cas", "one after each access"},
          {"places.cpp", "--types i32", "not-atomic:add+exch", "the last of its page"},
          {"places.cpp", "--types u32", "not-atomic:add+exch", "the first of its page"},
          {"places.cpp", "--types i64", "neighbour-damaged:add", "the two cells"},
          {"places.cpp", "--types u64", "not-atomic:add", "bytes apart"},
          {"places.cpp", "--types u8", "crash:load", "the next is not mapped"},
          {"store-lands-twice.cu", "--backend cuda-emulated", "not-atomic:load+store", "load()"},
      }));
  const Run run = search_briefly(file, more);
  CAPTURE(file, more, run.out, run.err);
  REQUIRE(run.ids() == std::vector{id});
  const std::string proof = run.result().at("findings").at(0).at("proof");
  CHECK_THAT(proof, Has(told));
  CHECK(std::ranges::count(proof, '\n') < 90);

  const Workspace workspace;
  workspace.write("report.json", run.out);
  const Run again = workspace.verify("replay report.json --json -", on_one_core());
  REQUIRE(again.ids() == std::vector{id});
  CHECK_THAT(again.result().at("findings").at(0).at("proof"), Has(told));
}

TEST_CASE("Correct set-ups, counters and tables pass, with the stage's evidence", "[histories]") {
  const auto [file, more,
              stages] = GENERATE(table<std::string, std::string, std::vector<std::string>>({
      {"first-use.cpp", "", {"first use"}},
      {"first-use.cpp", "--compiler clang++", {"first use"}},
      {"long-history.cpp", "", {"counter wraps", "starved calls", "stalled calls", "four threads"}},
      {"places.cpp", "", {"line and page edges", "distant cells"}},
  }));
  const Run run = search_briefly(file, "-D FIXED " + more);
  CAPTURE(file, more, run.out, run.err);
  REQUIRE(run.code == 0);
  for (const std::string& stage : stages) {
    CAPTURE(stage);
    CHECK(stage_of(run, stage).at("pairs_reached") > 0);
  }
  CHECK_FALSE(stage_of(run, "four threads").at("sampled_pairs").empty());
}

TEST_CASE("A store that swaps once is not blamed for its loop", "[histories]") {
  const Run run = search_briefly("store-lands-twice.cu", "-D FIXED --backend cuda-emulated");
  CHECK(run.code == 0);
  CHECK(stage_of(run, "watched calls").at("pairs_reached") == 1);
}

TEST_CASE("A limit on threads leaves four contenders untried, and says so", "[histories]") {
  const Run run = search_briefly("long-history.cpp", "--types i16 --threads 3");
  CHECK(run.code == 0);
  CHECK_THAT(run.result().at("evidence_text").dump(), Has("not reached: four threads"));
}

TEST_CASE("A mended fault replays as a pass, and a setting out of range is refused",
          "[histories]") {
  const Run run = search_briefly("long-history.cpp", "--types u32");
  const Workspace workspace;
  workspace.write("report.json", run.out);
  const std::string adapter = in_source("tests/search/long-history.cpp");
  CHECK(workspace.verify("replay report.json -D FIXED --adapter " + adapter).code == 0);

  Json report = run.json();
  report["results"][0]["findings"][0]["witness"]["age"] = 4'000'000'000U;
  workspace.write("report.json", report.dump());
  const Run refused = workspace.verify("replay report.json");
  CHECK(refused.code == 2);
  CHECK_THAT(refused.out + refused.err, Has("not a valid scenario"));
}

}  // namespace atomverify::testing
