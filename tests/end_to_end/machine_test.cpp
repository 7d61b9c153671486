#include <csignal>
#include <thread>

#include "host/cores.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

template <class Condition>
bool eventually(Condition holds) {
  for (int attempt = 0; attempt < 6000 && !holds(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

bool is_alive(pid_t process) {
  const std::string status = read_file("/proc/" + std::to_string(process) + "/status");
  return !status.empty() && status.find("(zombie)") == std::string::npos;
}

/// A long run with one finding behind it, which has told the ids of its processes.
struct LongRun {
  LongRun() {
    workspace.write_adapter(R"(
      ops.sub<int>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
      ops.add<int>([](auto* p, auto v) { static const bool told = tell(); return __atomic_fetch_add(p, v, 0); });)",
                            R"(#include <fstream>
      #include <unistd.h>
      bool tell() { std::ofstream("ids.new") << getppid() << ' ' << getpid(); return rename("ids.new", "ids"); })");
    process = workspace.start(
        "--adapter adapter.cpp --engine stress,sequential --time 10m --json report.json");
    // The first worker to tell is the sequential one, and the second stays.
    pid_t first = 0;
    REQUIRE(eventually([&] {
      std::istringstream(read_file(workspace.path("ids"))) >> parent >> worker;
      first = first == 0 ? worker : first;
      return worker != first ||
             (worker != 0 &&
              read_file("/proc/" + std::to_string(worker) + "/status").find("Threads:\t2") !=
                  std::string::npos);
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
  const int plain = workspace.verify("--subject plain --backend " + backend, on_one_core()).code;
  CHECK((plain == 1 || plain == 3));
  const Run correct =
      workspace.verify("--ops add --time 200ms --backend " + backend, on_one_core());
  CHECK(correct.code == 3);
  CHECK_THAT(correct.out, Has("same instant"));
  CHECK(workspace.verify("--subject plain --threads 1 --backend " + backend).code == 3);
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
  CHECK(workspace.verify("--subject plain", "OMP_NUM_THREADS=1 OMP_PROC_BIND=true OMP_DYNAMIC=true")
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
  CHECK(Json::parse(read_file(run.workspace.path("report.json")))
            .at("results")
            .at(0)
            .at("interrupted") == true);
  CHECK_FALSE(is_alive(run.worker));
}

TEST_CASE("The worker dies with its parent", "[machine]") {
  const LongRun run;
  kill(run.parent, SIGKILL);
  CHECK(eventually([&] { return !is_alive(run.worker); }));
}

TEST_CASE("A worker killed from outside is not the subject's crash", "[machine]") {
  const LongRun run;
  kill(run.worker, SIGKILL);
  const Run ended = run.workspace.finish(*run.process);
  CHECK_THAT(ended.err, Has("ended from outside"));
  CHECK_THAT(ended.out, !Has("crashes"));
}

}  // namespace atomverify::testing
