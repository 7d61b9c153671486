#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// A correct add, behind a launcher that goes wrong as $FLAW says.
const std::string flawed_launcher = R"(
#include <unistd.h>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
const std::string flaw = std::getenv("FLAW");
ATOMVERIFY_LAUNCHER(int, workers, body) {
  if (flaw == "throws" || (flaw == "two-at-most" && workers > 2)) throw std::runtime_error("no queue");
  if (flaw == "crashes") std::abort();
  std::vector<std::thread> threads;
  const int started = flaw == "none" ? 0 : flaw == "few" ? 1 : flaw == "many" || flaw == "twice" ? workers + 1 : workers;
  for (int i = 0; i < started; ++i) {
    threads.emplace_back([=] { body(i, flaw == "twice" ? 0 : i); });
    if (flaw == "in-turn") threads.back().join();
  }
  for (auto& thread : threads) if (thread.joinable()) thread.join();
  while (flaw == "stays") pause();
}
int add(int* p, int v) {
  if (flaw == "add-throws") throw std::runtime_error("no add");
  for (volatile bool spins = flaw == "add-spins" && v == 5; spins;) {}
  return __atomic_fetch_add(p, v, 0);
})";

struct FlawedLauncher : Workspace {
  FlawedLauncher() {
    write_adapter(
        "ops.add<int>([](int, int* p, int v) { return add(p, v); });"
        "ops.cas_weak<int>([](int, int* p, int e, int d) { return __atomic_compare_exchange_n(p, "
        "&e, d, 0, 0, 0); });",
        flawed_launcher);
  }
};

struct LauncherExample : Workspace {
  LauncherExample() { write("adapter.cpp", read_file(source_folder / "examples/launcher.cpp")); }
};

}  // namespace

TEST_CASE("Every engine runs on the workers of a library's own launcher", "[launcher]") {
  const LauncherExample workspace;
  for (const std::string engine : {"explore", "stress", "storm"}) {
    const Run run = workspace.gate("--backend threads --engine " + engine);
    CAPTURE(engine, run.err);
    CHECK(run.ids() == std::vector<std::string>{"not-atomic:add+max"});
    workspace.write("report.json", run.out);
    CHECK(workspace.verify("replay report.json").code == 1);
  }
  CHECK(workspace.gate("--case 2").code == 0);
  const Run bench = workspace.verify("bench --adapter adapter.cpp --ops max --time 50ms");
  CHECK(bench.code == 1);
  CHECK_THAT(bench.out, Has("max on i32"));
}

TEST_CASE("ThreadSanitizer tells the races of the operations, and none of the launcher", "[tsan]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.add<int>([](int, int* p, int v) { return __atomic_fetch_add(p, v, 0); });
    ops.store<int>([](int, int* p, int v) { *p = v; });)",
                          R"(
    #include <atomic>
    volatile int last_rank;
    ATOMVERIFY_LAUNCHER(int, workers, body) {
      std::atomic<int> next{0};
      #pragma omp parallel num_threads(workers)
      { const int rank = next++; last_rank = rank; body(rank, rank); last_rank = rank; }
    })");
  CHECK(workspace.gate("--engine sequential,tsan --fail-on-race --ops add").code == 0);
  CHECK(workspace.gate("--engine sequential,tsan --fail-on-race --ops store").ids() ==
        std::vector<std::string>{"data-race:store"});
}

TEST_CASE("What a launcher does wrong is its error, and no finding", "[launcher]") {
  const std::vector<std::pair<std::string, std::string>> flaws{
      {"in-turn", "never met"}, {"few", "had only 1 of them"}, {"none", "without calling body"},
      {"many", "too many"},     {"twice", "rank 0 twice"},     {"throws", "no queue"},
      {"crashes", "crashed"},   {"stays", "no progress"}};
  const FlawedLauncher workspace;
  REQUIRE(workspace.verify("--adapter adapter.cpp --engine sequential", "env FLAW=").code == 0);
  // Side by side, since some of them wait for seconds.
  std::vector<std::unique_ptr<Subprocess>> runs;
  runs.reserve(flaws.size());
  for (const auto& [flaw, cause] : flaws) {
    runs.push_back(workspace.start(
        "--adapter adapter.cpp --engine sequential,stress --threads 2 --patience 60s --json " +
            flaw,
        "env FLAW=" + flaw));
  }
  for (std::size_t i = 0; i < flaws.size(); ++i) {
    CAPTURE(flaws[i].first);
    CHECK(workspace.finish(*runs[i]).code == 2);
    const Json result = workspace.json(flaws[i].first).at("results").at(0);
    CHECK_THAT(result.at("error"), Has("ATOMVERIFY_LAUNCHER") && Has(flaws[i].second));
    CHECK(result.at("findings").empty());
  }
}

TEST_CASE("Behind a launcher, an operation's faults are still its own", "[launcher]") {
  const FlawedLauncher workspace;
  const auto run = [&](const std::string& flaw, const std::string& engine) {
    return workspace.verify(
        "--adapter adapter.cpp --time 1ms --patience 60s --json - --engine " + engine,
        "env FLAW=" + flaw);
  };
  CHECK(run("add-throws", "sequential").ids() == std::vector<std::string>{"crash:add"});
  CHECK(run("add-spins", "sequential").ids() == std::vector<std::string>{"hang:add"});
  CHECK_THAT(workspace.verify("probe --adapter adapter.cpp", "env FLAW=").out, Has("reliable  "));
  // Exploration asks for a third thread, and can do without.
  CHECK(run("two-at-most", "explore").code == 0);
}

TEST_CASE("A launcher is refused where it cannot be used", "[launcher]") {
  const FlawedLauncher workspace;
  const Run emulated = workspace.gate("--backend cuda-emulated");
  CHECK(emulated.code == 2);
  CHECK_THAT(emulated.err, Has("ATOMVERIFY_LAUNCHER is for the backends omp and threads"));
  workspace.write_adapter("ops.store<int>([](int* p, int v) { *p = v; });", flawed_launcher);
  CHECK_THAT(workspace.gate().err, Has("every lambda takes the context first"));
}

}  // namespace atomverify::testing
