#include <fmt/format.h>

#include <csignal>
#include <set>
#include <thread>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing::campaigns {
namespace {

const std::string tiny = " --ops add,exch,max --types i32,u64 --time 200ms ";
const std::string wrong = " --subject omp-capture-min --engine sequential ";

std::string atomic_add(const std::string& types) {
  return "ops.add<" + types + ">([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });\n";
}

/// Atomic with itself, but not with a hardware add.
std::string locked(const std::string& operation, const std::string& types,
                   const std::string& stored) {
  return "ops." + operation + '<' + types +
         ">([](auto* p, auto v) { const std::scoped_lock lock(mutex); const auto old = *p; *p = " +
         stored + "; return old; });\n";
}

Json pairs_total(const Run& run) { return run.result().at("cases").at(0).at("pairs").at("total"); }

}  // namespace

TEST_CASE("CI's reports keep markup in an adapter's name as text", "[campaign]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.add<int>([](auto* p, auto v) { return __atomic_fetch_sub(p, v, 0); });");
  std::filesystem::rename(workspace.path("adapter.cpp"), workspace.path("<b>&,.cpp"));
  workspace.write("summary.md", "An earlier step\n");
  const std::string gate = "--adapter <b>&,.cpp --engine sequential --junit junit.xml";
  const std::string variables =
      " GITHUB_STEP_SUMMARY=summary.md 'GITHUB_WORKSPACE=" + workspace.path().string() + "'";

  const Run run = workspace.verify(gate, "GITHUB_ACTIONS=true" + variables);
  CHECK(run.code == 1);
  CHECK_THAT(run.out + run.err,
             Has("::error file=<b>&%2C.cpp,line=3,title=violation wrong-result"));
  CHECK_THAT(read_file(workspace.path("summary.md")),
             Has("An earlier step\n") && Has("` <b>&,.cpp on omp `") && Has("add is wrong"));
  const Run xml = workspace.run_program(
      {"xmllint", "--xpath", "concat(//testsuite/@name, //@failures)", "junit.xml"});
  CHECK(xml.code == 0);
  CHECK_THAT(xml.out, Has("<b>&,.cpp on omp2"));

  const Run elsewhere = workspace.verify(gate, "GITHUB_ACTIONS=" + variables);
  CHECK_THAT(elsewhere.out + elsewhere.err, !Has("::error"));
}

TEST_CASE("An expected finding is tolerated, and hides no new one", "[campaign]") {
  const Workspace workspace;
  const std::string preamble = "#include <mutex>\nstd::mutex mutex;";
  const std::string known = atomic_add("int, long") + locked("exch", "int", "v");
  const auto gate = [&](const std::string& listing, const std::string& options = "") {
    workspace.write_adapter(listing, preamble);
    return workspace.gate("--expect known.toml " + options);
  };
  workspace.write_adapter(known, preamble);
  REQUIRE(workspace.gate("--write-expect known.toml").ids() == Command{"not-atomic:add+exch"});

  const Run same = gate(known);
  CHECK(same.code == 0);
  CHECK(same.result().at("findings").at(0).contains("expected"));

  workspace.write_adapter("\n\n" + locked("exch", "int", "v") + atomic_add("long, int"), preamble);
  CHECK(workspace
            .run_program({"ATOMVERIFY_CACHE=" + workspace.path("cache").string(), verify_path,
                          "--adapter", "adapter.cpp", "--time", "200ms", "--seed", "2", "--expect",
                          "known.toml"})
            .code == 0);

  const Run mended =
      gate(atomic_add("int") +
               "ops.exch<int>([](auto* p, auto v) { return __atomic_exchange_n(p, v, 0); });",
           "--time 4s");
  CHECK(mended.code == 0);
  CHECK(mended.result().at("gone").at(0).at("id") == "not-atomic:add+exch");

  for (const std::string& fault :
       {locked("sub", "long", "old + v"), locked("bit_xor", "int", "old ^ v"),
        locked("exch", "long", "v")}) {
    CAPTURE(fault);
    CHECK(gate(known + fault).code == 1);
  }
}

TEST_CASE("The shards of mpirun merge into what one run covers", "[campaign]") {
  const Workspace workspace;
  const Run ranks = workspace.verify(
      tiny + "--shard auto --json report.json",
      "mpirun -n 2 --host localhost:2 --oversubscribe --bind-to none --allow-run-as-root "
      "--mca plm_rsh_agent false");
  CAPTURE(ranks.out, ranks.err);
  const Run merged = workspace.verify("merge report.0.json report.1.json --json -");
  REQUIRE(merged.code == 0);
  CHECK(pairs_total(merged) == pairs_total(workspace.verify(tiny + "--json -")));
  CHECK(workspace.json("report.0.json").at("/results/0/cases/0/pairs/total"_json_pointer) <
        pairs_total(merged));
}

TEST_CASE("A Slurm array's shards pass only when each is there once", "[campaign]") {
  const Workspace workspace;
  for (const std::string task : {"1", "2"}) {
    REQUIRE(workspace
                .verify(tiny + "--shard auto --json part-{shard}.json",
                        "SLURM_ARRAY_TASK_COUNT=2 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=2 "
                        "SLURM_ARRAY_TASK_STEP=1 SLURM_ARRAY_TASK_ID=" +
                            task)
                .code == 0);
  }
  CHECK(workspace.verify("merge part-1.json part-2.json").code == 0);

  const Run missing = workspace.verify("merge part-2.json");
  CHECK(missing.code == 3);
  CHECK_THAT(missing.out, Has("Missing: shard 1/2"));

  const Run repeated = workspace.verify("merge part-1.json part-2.json part-1.json");
  CHECK(repeated.code == 2);
  CHECK_THAT(repeated.err, Has("part-1.json") && Has("repeated"));

  REQUIRE(workspace.verify(tiny + "--case 2 --shard 2/2 --json other.json").code == 0);
  const Run mismatched = workspace.verify("merge part-1.json other.json");
  CHECK(mismatched.code == 2);
  CHECK_THAT(mismatched.err, Has("other.json") && Has("different campaigns"));
}

TEST_CASE("The Slurm script runs every shard, and then the merge", "[campaign]") {
  const Workspace workspace;
  // Runs a job at once: an array of two, or a single task.
  workspace.write("bin/sbatch", R"(#!/usr/bin/env bash
    script=$(cat)
    if [[ $* == *'--array 0-1 '* ]]; then
      export SLURM_ARRAY_TASK_{COUNT=2,MIN=0,MAX=1,STEP=1}
      for task in 0 1; do SLURM_ARRAY_TASK_ID=$task bash -c "$script" >&2; done
    elif [[ $* == *'afterany:7 '* ]]; then
      bash -c "$script" >&2
    fi
    echo '7;cluster')");
  std::filesystem::permissions(workspace.path("bin/sbatch"), std::filesystem::perms::owner_all);
  const Run run = workspace.run_program({"PATH=" + workspace.path("bin:/usr/bin:/bin").string(),
                                         "VERIFY=" + verify_path,
                                         source_folder / "ci/slurm-array.sh", "2", "my results",
                                         "--subject", "omp-capture-min", "--engine", "sequential"});
  CAPTURE(run.err);
  REQUIRE(run.code == 0);
  const Json merged = workspace.json("my results/merged.json");
  CHECK(merged.at("verdict") == "violation");
  CHECK(merged.at("merged").size() == 2);
}

TEST_CASE("Shards report a fault under the ids that one run gives", "[campaign]") {
  const Workspace workspace;
  const std::string gate = "--subject plain --case 3 --ops add,exch --types i32,u64 --time 400ms ";
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    REQUIRE(workspace.verify(gate + "--json {shard}.json --shard " + shard).code == 1);
  }
  CHECK(workspace.verify("merge 1.json 2.json 3.json --json -").ids() ==
        Command{"not-atomic:add", "not-atomic:exch"});
}

TEST_CASE("Shards of different sources do not merge", "[campaign]") {
  const Workspace workspace;
  workspace.write_adapter(atomic_add("int"), "#include \"lib.hpp\"");
  for (const std::string shard : {"1", "2"}) {
    workspace.write("lib.hpp", "// Version " + shard);
    REQUIRE(workspace
                .verify("--adapter adapter.cpp --engine sequential --json {shard}.json --shard " +
                        shard + "/2")
                .code == 0);
  }
  const Run merged = workspace.verify("merge 1.json 2.json");
  CHECK(merged.code == 2);
  CHECK_THAT(merged.err, Has("sources"));
}

TEST_CASE("An expected wrong result does not hide a race of the same operation", "[campaign]") {
  const std::string engines = GENERATE("sequential,stress", "sequential,explore");
  const Workspace workspace;
  workspace.write("known.toml", "[[finding]]\nid = 'wrong-result:add'\nreason = 'ignores 5'\n");
  workspace.write_adapter("ops.add<int>([](int* p, int v) { v = v == 5 ? 0 : v; return ADD; });",
                          "#include <utility>");
  const std::string options = "--expect known.toml --engine " + engines;
  CHECK(workspace.gate(options + " -D 'ADD=__atomic_fetch_add(p, v, 0)'").code == 0);
  const Run racy = workspace.gate(options + " -D 'ADD=std::exchange(*p, *p + v)'");
  CHECK(racy.code == 1);
  CHECK(racy.ids() == Command{"not-atomic:add", "wrong-result:add"});
}

TEST_CASE("A killed campaign keeps what it had found", "[campaign]") {
  const Workspace workspace;
  const auto process = workspace.start(
      "--subject omp-capture-min --engine sequential,stress --time 10m --shard 1/1 "
      "--json report.json",
      telling_its_id);
  const auto has_finding = [&] {
    return read_file(workspace.path("report.json")).find("wrong-result:min") != std::string::npos;
  };
  REQUIRE(eventually(has_finding));
  REQUIRE(kill(std::stoi(read_file(workspace.path("pid"))), SIGKILL) == 0);
  CHECK(workspace.finish(*process).code == -SIGKILL);
  CHECK(workspace.json("report.json").at("complete") == false);
  const Run merged = workspace.verify("merge report.json --json merged.json");
  CHECK(merged.code == 1);
  CHECK_THAT(merged.out, Has("wrong-result:min") && Has("did not finish"));
  CHECK(workspace.verify("replay merged.json").code == 1);
}

TEST_CASE("The adapter that init writes builds and gates a header", "[campaign]") {
  const Workspace workspace;
  workspace.write("my lib/atomics.hpp", R"(#pragma once
    namespace lib {
    template <class T> T fetch_add(T* p, T v) { return __atomic_fetch_add(p, v, 0); }
    inline long atomic_sub_fetch(long& cell, long v) { return __atomic_sub_fetch(&cell, v, 0); }
    inline bool compare_exchange(int* p, int* old, int v) {
      return __atomic_compare_exchange_n(p, old, v, false, 0, 0);
    }
    template <class Policy> int atomicMax(int* p, int v);
    })");
  REQUIRE(workspace.verify("init 'my lib/atomics.hpp'").code == 0);
  const Run run = workspace.gate();
  CAPTURE(run.err);
  CHECK(run.code == 0);
  // The template is listed for each integer type.
  std::set<int> lines;
  for (const Json result = run.result(); const Json& entry : result.at("entries")) {
    lines.insert(entry.at("line").get<int>());
  }
  CHECK(lines.size() == 3);

  workspace.write("mine.cpp", "mine");
  CHECK(workspace.verify("init 'my lib/atomics.hpp' -o mine.cpp").code == 2);
  CHECK(read_file(workspace.path("mine.cpp")) == "mine");
}

TEST_CASE("Every command's report fits the schema, and a spoiled one does not", "[campaign]") {
  const Workspace workspace;
  const std::string racy =
      " --subject omp-atomic-and-critical --ops add,cas --types i32 --time 200ms";
  const std::string check_schema = source_folder / "tests/check-schema";
  Command check_all{check_schema};
  for (const auto& [name, arguments] : std::vector<std::pair<std::string, std::string>>{
           {"gate.json", racy},
           {"shard.json", wrong + "--shard 1/2"},
           {"matrix.json", "matrix" + racy},
           {"probe.json", "probe --ops min --types f32"},
           {"bench.json", "bench --ops add --types i32 --time 200ms"},
           {"replay.json", "replay gate.json --time 200ms"},
           {"merge.json", "merge shard.json"},
           {"diff.json", "diff gate.json merge.json"},
           {"error.json", "--adapter absent.cpp"}}) {
    const Run run = workspace.verify(fmt::format("{} --json {}", arguments, name));
    CAPTURE(name, run.err);
    CHECK((run.code == 2) == (name == "error.json"));
    check_all.push_back(name);
  }
  const Run real = workspace.run_program(check_all);
  CAPTURE(real.err);
  CHECK(real.code == 0);

  Json report = workspace.json("gate.json");
  report["results"][0]["findings"][0]["witness"]["initial"] = 0;
  workspace.write("spoiled.json", report.dump());
  const Run spoiled = workspace.run_program({check_schema, "spoiled.json"});
  CHECK(spoiled.code == 1);
  CHECK_THAT(spoiled.err, Has("witness.initial"));
}

}  // namespace atomverify::testing::campaigns
