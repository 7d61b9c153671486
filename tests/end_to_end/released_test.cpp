// tests/released/ holds what released versions wrote, with only the names of folders and of the
// kernel cut short. All of it must open, and mean what it meant.

#include "report/report.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing::released {
namespace {

const std::filesystem::path samples = source_folder / "tests/released/0.1.0";

struct Samples : Workspace {
  Samples() {
    std::filesystem::copy(samples, path());
    write("adapter.cpp", read_file(source_folder / "examples/two-guards.cpp"));
  }
};

/// The fields of `old` that `now` lacks, or has with another value.
std::vector<std::string> lost_from(const Json& old, const Json& now) {
  std::vector<std::string> lost;
  for (const Json& change : Json::diff(old, now)) {
    if (change.at("op") != "add") {
      lost.push_back(change.at("path"));
    }
  }
  return lost;
}

}  // namespace

TEST_CASE("Every released report opens whole, in every command", "[released]") {
  const Samples workspace;
  for (const std::string name : {"gate", "matrix", "probe", "bench", "replay", "storm", "shard-1",
                                 "shard-2", "merge", "error"}) {
    const std::string file = name + ".json";
    CAPTURE(file);
    const Json old = Json::parse(read_file(samples / file));
    const doc::Report report = doc::read_report(samples / file);
    const std::vector<std::string> lost = lost_from(old, Json::parse(json_text(report)));
    CAPTURE(lost);
    CHECK(lost.empty());
    CHECK(workspace.verify("diff gate.json " + file).code == (name == "gate" ? 0 : 1));
    if (name != "merge" && !report.run.shard) {
      CHECK(workspace.verify("merge --html page.html --junit junit.xml " + file).code ==
            static_cast<int>(report.run.verdict));
    }
    if (report.run.verdict == Verdict::violation) {
      const Run again = workspace.verify("replay --json - " + file);
      CHECK(again.code == 1);
      CHECK(again.ids().at(0) == report.results.at(0).findings.at(0).id);
    }
  }
  CHECK(doc::read_report(samples / "probe.json").results.at(0).required.size() == 1);
}

TEST_CASE("Released shards merge, and released reports differ, as they did", "[released]") {
  const Samples workspace;
  const Json merged = workspace.verify("merge shard-1.json shard-2.json --json -").json();
  for (const std::string& lost :
       lost_from(Json::parse(read_file(samples / "merge.json")), merged)) {
    CHECK_THAT(lost, Has("/evidence_text/"));
  }
  CHECK(workspace.verify("diff matrix.json merge.json --json -").json() ==
        Json::parse(read_file(samples / "diff.json")));
}

TEST_CASE("A released file of expectations tolerates its finding", "[released]") {
  const Run run = Samples().gate("--types i32 --expect known.toml");
  CHECK(run.code == 0);
  CHECK(run.result().at("findings").at(0).at("expected") == "Not explained yet");
}

}  // namespace atomverify::testing::released
