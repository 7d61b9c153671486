#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

using Ids = std::vector<std::string>;

Run explore(const std::string& sample, const std::string& more = "") {
  const std::string adapter = in_source("tests/explored/" + sample + ".cpp");
  return Workspace().verify("--engine explore --json - --adapter " + adapter + " " + more,
                            on_one_core());
}

Json interleaving_of(const Run& run) {
  return run.result().at("findings").at(0).at("witness").at("interleaving");
}

}  // namespace

TEST_CASE("Exploration on one core gives each built-in subject its verdicts", "[explore]") {
  const auto [subject, backend, verdicts] = GENERATE(table<std::string, std::string, std::string>({
      {"omp-atomic", "omp", "pppp"},
      {"std-atomic-ref", "threads", "pppp"},
      {"omp-atomic-and-critical", "omp", "ppvv"},
      {"omp-critical-per-op", "omp", "vpvv"},
      {"lock-table", "threads", "vpvp"},
      {"omp-capture-min", "omp", "vvvv"},
      {"plain", "threads", "vvvv"},
      {"cas-loop", "omp", "pppp"},
      {"exchange-float-add", "threads", "ppvv"},
      {"x86-lock-inc", "omp", "iiii"},
      {"x86-lock-inc-and-lock", "threads", "vivi"},
  }));
  const Run run =
      Workspace().verify(fmt::format("--engine explore --case all --time 10ms --types "
                                     "i8,i32,u64,f32 --json - --subject {} --backend {}",
                                     subject, backend),
                         on_one_core());
  std::string initials;
  const Json cases = run.result().at("cases");
  for (const Json& each : cases) {
    initials += each.at("verdict").get<std::string>().front();
  }
  CAPTURE(subject, run.err);
  CHECK(initials == verdicts);
}

TEST_CASE("Exploration passes correct locks and shortcuts", "[explore][sweep]") {
  const auto [sample, compiler] = GENERATE(table<std::string, std::string>({
      {"test-and-set", "g++"},
      {"ticket", "clang++"},
      {"queue-thread-local", "g++"},
      {"queue-on-stack", "clang++"},
      {"slot-per-thread", "g++"},
      {"serial-shortcut", "g++"},
      {"serial-shortcut", "clang++"},
      {"library-locks", "g++"},
      {"library-locks", "clang++"},
      {"critical", "g++"},
      {"critical", "clang++"},
      {"futex", "g++"},
  }));
  const Run run =
      explore("correct/" + sample, "--time 100ms --patience 10s --ops add --compiler " + compiler);
  CAPTURE(sample, compiler, run.out, run.err);
  CHECK(run.code == 0);
}

TEST_CASE("A thread that backs off, however late, is in no deadlock", "[explore][sweep]") {
  const auto [sample, more] = GENERATE(table<std::string, std::string>(
      {{"back-off", ""}, {"patient-back-off", ""}, {"patient-back-off", "-D CLOCK"}}));
  const Run run = explore("correct/" + sample, "--time 10ms --threads 2 --patience 4s " + more);
  CAPTURE(sample, more, run.out);
  CHECK((run.code == 0 || run.code == 3));
  CHECK(run.result().at("evidence").at("explore").at("schedules") > 0);
}

TEST_CASE("Exploration catches what stress rarely does, and it replays on one core",
          "[explore][sweep]") {
  const auto [sample, more, id, threads, switches] =
      GENERATE(table<std::string, std::string, std::string, std::size_t, int>({
          {"hidden-cap", "", "not-atomic:max", 2, 8},
          {"hidden-cap", "--compiler clang++", "not-atomic:max", 2, 8},
          {"slow-path", "--ops add", "not-atomic:add", 2, 6},
          {"third-thread", "--ops add", "deadlock:add", 3, 4},
          {"lock-per-thread", "--ops add --backend threads", "not-atomic:add", 2, 2},
          {"lock-order", "", "deadlock:add+exch", 2, 1},
          {"lock-order", "-D SPIN", "deadlock:add+exch", 2, 3},
          {"lock-order", "-D SPIN -D SLEEP", "deadlock:add+exch", 2, 3},
          {"two-limits", "--threads 2", "not-atomic:add", 2, 2},
          {"crash-in-race", "", "crash:add", 2, 1},
      }));
  const Run run = explore("wrong/" + sample, "--time 100ms " + more);
  CAPTURE(sample, more, run.out, run.err);
  REQUIRE(run.ids() == Ids{id});
  CHECK(run.result().at("findings").at(0).at("witness").at("threads").size() == threads);
  CHECK(interleaving_of(run).at("switches") == switches);

  const Workspace workspace;
  workspace.write("report.json", run.out);
  const Run again = workspace.verify("replay report.json --json -", on_one_core());
  REQUIRE(again.ids() == Ids{id});
  CHECK(interleaving_of(again).at("switches") == switches);
}

TEST_CASE("An interleaving names the lines of the user's header, whatever the seed", "[explore]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  workspace.write("my lib/atomics.hpp",
                  "#include <atomic>\ninline int add(int* p, int v) {\n"
                  "  const int old = std::atomic_ref(*p).load();\n"
                  "  std::atomic_ref(*p).store(old + v);\n  return old;\n}\n");
  workspace.write_adapter("ops.add<int>([](int* p, int v) { return add(p, v); });",
                          "#include \"atomics.hpp\"");
  const std::string options = "--engine explore -I 'my lib' --compiler " + compiler;
  const Json interleaving = interleaving_of(workspace.gate(options));
  std::string told;
  for (const Json& step : interleaving.at("steps")) {
    told += fmt::format("{} {}:{}; ", step.at("text").get<std::string>(),
                        step.at("file").get<std::string>(), step.at("line").get<int>());
  }
  CHECK(told ==
        "atomic load 0 my lib/atomics.hpp:3; atomic load 0 my lib/atomics.hpp:3; "
        "atomic store 1 my lib/atomics.hpp:4; atomic store 1 my lib/atomics.hpp:4; ");
  CHECK(interleaving.at("fewest") == true);
  CHECK(interleaving_of(workspace.gate(options + " --seed 77")) == interleaving);
}

TEST_CASE("What exploration cannot see is not covered, and never a pass", "[explore]") {
  const auto [listing, why] = GENERATE(table<std::string, std::string>({
      {R"(ops.inc<int>([](int* p) { asm volatile("incl %0" : "+m"(*p)); });)", "changes memory"},
      {R"(ops.load<int>([](int* p) { int v; asm volatile("movl (%1), %0" : "=r"(v) : "r"(p)); return v; });)",
       "reads its cell"},
      {R"(ops.inc<int>([](int* p) { static sem_t* s = [] { auto* s = new sem_t; sem_init(s, 0, 1); return s; }();
                                    sem_wait(s); ++*p; sem_post(s); });)",
       "waits"},
      {R"(ops.store<__uint128_t>([](auto* p, auto v) { *p = v; });)", "tearing"},
  }));
  const Workspace workspace;
  workspace.write_adapter(listing, "#include <semaphore.h>");
  const Run run = workspace.gate("--engine explore");
  CAPTURE(listing, run.out, run.err);
  CHECK(run.code == 3);
  CHECK_THAT(run.result().at("not_covered").at(0).at("why"), Has(why));
}

TEST_CASE("A wait that cannot be followed is not blamed, and hides no lost update",
          "[explore][sweep]") {
  const Workspace workspace;
  workspace.write("adapter.cpp", read_file(source_folder / "tests/explored/waits.cpp"));
  for (const std::string type :
       {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"}) {
    const Run run = workspace.gate("--engine explore --threads 2 --patience 2s --types " + type);
    CAPTURE(type, run.out, run.err);
    CHECK(run.code == 3);
    CHECK(run.ids().empty());
  }
  for (const std::string type : {"i8", "u8", "f64"}) {
    const Run run = workspace.gate("--engine explore --threads 2 -D BROKEN --types " + type);
    CAPTURE(type, run.out, run.err);
    CHECK(run.ids() == Ids{"not-atomic:exch"});
  }
}

TEST_CASE("A thread of the subject's own is not blamed, on any seed", "[explore][sweep]") {
  const Workspace workspace;
  workspace.write("adapter.cpp",
                  read_file(source_folder / "tests/explored/correct/server-thread.cpp"));
  for (int seed = 1; seed <= 10; ++seed) {
    const Run run =
        workspace.gate(fmt::format("--engine explore --patience 200ms --seed {}", seed));
    CAPTURE(seed, run.out, run.err);
    CHECK(run.code == 3);
    CHECK(run.ids().empty());
  }
}

TEST_CASE("A deadlock in the kernel is proven", "[explore]") {
  CHECK(explore("wrong/lock-order", "--time 10ms --threads 2 --patience 20s -D SPIN -D FUTEX")
            .ids() == Ids{"deadlock:add+exch"});
}

TEST_CASE("Exploration sees the float atomics that clang's sanitizer leaves out", "[explore]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
      ops.add<float>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
      ops.max<int>([](auto* p, auto v) { return __atomic_fetch_max(p, v, 0); });)");
  const Run run = workspace.gate("--engine explore --compiler clang++");
  CAPTURE(run.out, run.err);
  CHECK(run.code == 0);
}

#ifdef __x86_64__
TEST_CASE("No engine blames the x87 for rounding twice", "[faults]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
      ops.add<double>([](auto* p, auto v) { return std::atomic_ref(*p).fetch_add(v); });
      ops.mul<double>([](auto* p, auto v) {
        double old = std::atomic_ref(*p);
        while (!std::atomic_ref(*p).compare_exchange_weak(old, old * v)) {}
        return old; });)",
                          "#include <atomic>");
  for (int seed = 1; seed <= 10; ++seed) {
    const Run run = workspace.gate(fmt::format("--flags -mfpmath=387 --time 50ms --seed {}", seed));
    CAPTURE(seed, run.out, run.err);
    CHECK(run.code == 0);
  }
}
#endif

TEST_CASE("The races pass what exploration cannot follow", "[faults]") {
  const auto [sample, types] = GENERATE(table<std::string, std::string>(
      {{"waits.cpp", "i8,i16,i64"}, {"correct/server-thread.cpp", "i32"}}));
  const Workspace workspace;
  workspace.write("adapter.cpp", read_file(source_folder / "tests/explored" / sample));
  const Run run = workspace.gate("--types " + types);
  CAPTURE(sample, run.out, run.err);
  CHECK(run.code == 0);
}

TEST_CASE("Exploration makes do with the threads that OpenMP allows", "[explore]") {
  const Run run = Workspace().verify("--engine explore --ops add --time 10ms --json -",
                                     "env OMP_THREAD_LIMIT=2");
  CHECK(run.code == 0);
  CHECK(run.result().at("evidence").at("explore").at("stages").at(2).at("scenarios") == 0);
}

TEST_CASE("A weak CAS is made to fail for no reason", "[explore]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.cas<int>([](auto* p, auto e, auto d) { return __atomic_compare_exchange_n(p, &e, d, "
      "true, 0, 0); });");
  const Run run = workspace.gate("--engine explore --compiler g++");
  REQUIRE(run.ids() == Ids{"wrong-result:cas"});
  CHECK_THAT(interleaving_of(run).at("steps").at(0).at("text"), Has("fails for no reason"));
}

TEST_CASE("Exploration explains what the stress engine found", "[faults]") {
  const Workspace workspace;
  // The fault is there only once exploration has had its turn.
  workspace.write_adapter(R"(ops.add<int>([](int* p, int v) {
      return is_faulty ? std::exchange(*p, *p + v) : __atomic_fetch_add(p, v, 0); });)",
                          R"(
#include <fcntl.h>
#include <unistd.h>
#include <utility>
#ifdef ATOMVERIFY_ANNOUNCED
const bool is_faulty = creat("explored", 0600) >= 0 && access("raced", F_OK) == 0;
#else
const bool is_faulty = access("explored", F_OK) == 0 && creat("raced", 0600) >= 0;
#endif)");
  const Run run = workspace.verify("--adapter adapter.cpp --json -");
  REQUIRE(run.ids() == Ids{"not-atomic:add"});
  CHECK(run.finding("not-atomic:add").at("engine") == "stress");
  CHECK(interleaving_of(run).at("switches") == 2);
}

TEST_CASE("ThreadSanitizer reports nothing of either OpenMP runtime", "[tsan]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const std::string sample = GENERATE("critical", "library-locks");
  const std::string adapter = in_source("tests/explored/correct/" + sample + ".cpp");
  const Run run = Workspace().verify("--engine tsan --fail-on-race --json - --compiler " +
                                     compiler + " --adapter " + adapter);
  CAPTURE(compiler, sample, run.out);
  CHECK(run.code == 0);
  CHECK(run.err.empty());
  CHECK(run.result().at("evidence").at("tsan").at("control_caught") == true);
}

TEST_CASE("A data race is one warning with both lines, and a violation only on request", "[tsan]") {
  const Workspace workspace;
  workspace.write_adapter(R"(ops.add<int, long>([](auto* p, auto v) {
      auto old = *p;
      while (!__atomic_compare_exchange_n(p, &old, old + v, false, 0, 0)) {}
      return old; });)");
  const Run warned = workspace.gate("--engine tsan");
  CHECK(warned.code == 0);
  const Json races = warned.result().at("races");
  REQUIRE(races.size() == 1);
  CHECK(races[0].at("summary") ==
        "a plain read at adapter.cpp:4 races with an atomic write at adapter.cpp:5");

  const Run failed = workspace.gate("--engine sequential --fail-on-race");
  CHECK(failed.ids() == Ids{"data-race:add"});
  workspace.write("report.json", failed.out);
  CHECK(workspace.verify("replay report.json").code == 1);
}

}  // namespace atomverify::testing
