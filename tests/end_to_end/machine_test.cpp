#include <csignal>
#include <set>

#include "campaign/actions.hpp"
#include "host/cores.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

bool is_alive(pid_t process) {
  const std::string status = read_file("/proc/" + std::to_string(process) + "/status");
  return !status.empty() && status.find("(zombie)") == std::string::npos;
}

/// A long run with one finding behind it. Only a race calls from a second thread, and that call
/// tells the ids of the processes.
struct LongRun {
  LongRun() {
    workspace.write_adapter(R"(
      ops.sub<int>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
      ops.add<int>([](auto* p, auto v) {
        static thread_local const bool told = gettid() != getpid() && tell();
        return __atomic_fetch_add(p, v, 0); });)",
                            R"(#include <fstream>
      #include <unistd.h>
      bool tell() { std::ofstream("ids.new") << getppid() << ' ' << getpid(); return rename("ids.new", "ids"); })");
    process = workspace.start(
        "--adapter adapter.cpp --engine stress,sequential --threads 2 --time 10m --json "
        "report.json");
    REQUIRE(eventually([&] {
      return !(std::istringstream(read_file(workspace.path("ids"))) >> parent >> worker).fail();
    }));
  }

  Workspace workspace;
  std::unique_ptr<Subprocess> process;
  pid_t parent = 0;
  pid_t worker = 0;
};

}  // namespace

TEST_CASE("One core is never evidence", "[machine]") {
  const Workspace workspace;
  const std::string backend = GENERATE("omp", "threads");
  const std::string broken =
      "--subject plain --ops add --types i32 --time 200ms --backend " + backend;
  const int plain = workspace.verify(broken, on_one_core()).code;
  CHECK((plain == 1 || plain == 3));
  const Run correct =
      workspace.verify("--ops add --time 200ms --backend " + backend, on_one_core());
  CHECK(correct.code == 3);
  CHECK_THAT(correct.out, Has("same instant"));
  CHECK(workspace.verify(broken + " --threads 1").code == 3);
}

TEST_CASE("A busy core never makes a violation", "[machine]") {
  const Subprocess hog(
      {.command = {"/usr/bin/env", "taskset", "-c", std::to_string(usable_cores().back()), "sh",
                   "-c", "while :; do :; done"}});
  const std::string arguments = GENERATE("--backend omp", "--backend threads --threads 4",
                                         "--subject lock-table", "--subject cas-loop --case 3");
  const int code = Workspace().verify(arguments + " --time 1s --patience 2s").code;
  CHECK((code == 0 || code == 3));
}

TEST_CASE("OpenMP's environment neither hides a race nor hangs the run", "[machine]") {
  const Workspace workspace;
  CHECK(workspace
            .verify("--subject plain --ops add --types i32 --engine stress --time 5m",
                    "OMP_NUM_THREADS=1 OMP_PROC_BIND=true OMP_DYNAMIC=true")
            .code == 1);
  const Run limited = workspace.verify("--ops add", "OMP_THREAD_LIMIT=1");
  CHECK(limited.code == 2);
  CHECK_THAT(limited.err, Has("OMP_THREAD_LIMIT"));
}

TEST_CASE("Ctrl-C reports what was found and leaves no process", "[machine]") {
  const LongRun run;
  kill(run.parent, SIGINT);
  const Run ended = run.workspace.finish(*run.process);
  CHECK(ended.code == 1);
  CHECK_THAT(ended.out, Has("sub is wrong") && Has("interrupted"));
  CHECK(run.workspace.json("report.json").at("results").at(0).at("interrupted") == true);
  CHECK_FALSE(is_alive(run.worker));
}

TEST_CASE("A worker killed from outside is not the subject's crash", "[machine]") {
  const LongRun run;
  kill(run.worker, SIGKILL);
  const Run ended = run.workspace.finish(*run.process);
  CHECK_THAT(ended.err, Has("ended from outside"));
  CHECK_THAT(ended.out, !Has("crashes"));
}

TEST_CASE("Groups of threads find what one does, and count each pair once", "[machine]") {
  const auto run_on = [](std::size_t threads) {
    Request request{.engines = {Engine::stress},
                    .time = Seconds(300),
                    .threads = static_cast<int>(threads),
                    .cores = {},
                    .seed = 1};
    for (std::size_t i = 0; i < threads; ++i) {
      request.cores.push_back(usable_cores().at(i % 2));
    }
    request.types = {"i32"};
    // Both are wrong even where threads that share a core never meet, and the run ends with them.
    request.operations = {"min", "max"};
    return run_action(request, {backend_named("omp"), {"omp-capture-min"}},
                      [](std::string_view, const Result&) {});
  };
  const auto ids_of = [](const Result& result) {
    std::set<std::string> ids;
    for (const Finding& finding : result.findings) {
      CHECK(finding.witness.scenario.steps.size() == 1);
      ids.insert(finding.id);
    }
    return ids;
  };
  const Result one = run_on(2);
  const Result three = run_on(8);
  CHECK(ids_of(one) == std::set<std::string>{"wrong-result:max", "wrong-result:min"});
  CHECK(ids_of(three) == ids_of(one));
  CHECK(three.pairs.at(Engine::stress).coverage(Case::operations_mixed).total ==
        one.pairs.at(Engine::stress).coverage(Case::operations_mixed).total);
}

TEST_CASE("A window that opens once in 10,000 calls is caught", "[machine]") {
  const Run run = Workspace().verify(
      join_words({"--adapter", source_folder / "bench/adapters/rare-window.cpp"}) +
      " -D PERIOD=10000 --ops add --engine stress --time 5m --json -");
  CHECK(run.ids() == Command{"not-atomic:add"});
}

}  // namespace atomverify::testing
