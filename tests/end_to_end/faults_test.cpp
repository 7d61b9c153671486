#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// These find the same on every run, however busy the machine is.
const std::string exact_engines = " --engine sequential,explore --time 1ms";

/// For races that end when their fault shows, so that the time is never used up.
const std::string until_found = " --time 5m";

std::vector<std::size_t> shape_of(const Json& finding) {
  std::vector<std::size_t> steps;
  for (const Json& thread : finding.at("witness").at("threads")) {
    steps.push_back(thread.size());
  }
  return steps;
}

}  // namespace

TEST_CASE("Each kind of fault is one finding, with its smallest witness, and replays", "[faults]") {
  const auto [id, steps, listing] = GENERATE(table<std::string, std::size_t, std::string>({
      {"wrong-result:add", 1,
       "ops.add<int, long>([](auto* p, auto v) { return __atomic_add_fetch(p, v, 0); });"},
      {"neighbour-damaged:add", 1, R"(ops.add<signed char>([](auto* p, auto v) {
         const auto at = reinterpret_cast<std::uintptr_t>(p);
         __atomic_fetch_add(reinterpret_cast<unsigned*>(at & ~3UL), unsigned(v) << at % 4 * 8, 0); });)"},
      {"neighbour-damaged:exch", 2, R"(ops.exch<unsigned char>([](auto* p, auto v) {
         static std::mutex mutex;
         const std::scoped_lock lock(mutex);
         const auto at = reinterpret_cast<std::uintptr_t>(p);
         auto* word = reinterpret_cast<volatile unsigned*>(at & ~3UL);
         const unsigned old = *word, shift = at % 4 * 8;
         *word = (old & ~(255U << shift)) | unsigned(v) << shift;
         return old >> shift; });)"},
      {"never-succeeds:cas_weak", 1, "ops.cas_weak<int>([](auto*, auto, auto) { return false; });"},
      {"not-atomic:inc", 2,
       "ops.inc<int, long>([](auto* p) { auto old = *p; __sync_bool_compare_and_swap(p, old, old + "
       "1); });"},
      {"not-atomic:add", 2, R"(ops.add<int>([](auto* p, auto v) { __atomic_fetch_add(p, v, 0); });
         ops.add<int>([](auto* p, auto v) { static std::mutex m; const std::scoped_lock lock(m); *p += v; });)"},
      {"crash:exch", 1,
       "ops.exch<int, long>([](auto* p, auto v) { if (v == 5) __builtin_trap(); return "
       "__atomic_exchange_n(p, v, 0); });"},
      {"crash:store", 1,
       "ops.store<int>([](auto* p, auto v) { if (v == 5) std::exit(0); __atomic_store_n(p, v, 0); "
       "});"},
      {"crash:load", 1,
       "ops.load<int>([](auto* p) { if (*p == 5) throw std::bad_alloc(); return *p; });"},
      {"hang:cas", 1, R"(ops.cas<int, long>([](auto* p, auto e, auto d) {
         while (!__sync_bool_compare_and_swap(p, e, d)) {} return e; });)"},
  }));
  const Workspace workspace;
  workspace.write_adapter(listing, "#include <cstdlib>\n#include <mutex>");
  const Run run = workspace.gate(exact_engines);
  CAPTURE(id, run.err);
  REQUIRE(run.code == 1);
  REQUIRE(run.ids() == std::vector{id});
  CHECK(shape_of(run.result().at("findings").at(0)) == std::vector<std::size_t>(steps, 1));

  workspace.write("report.json", run.out);
  const Run again = workspace.verify("replay report.json --json -");
  CHECK(again.code == 1);
  CHECK(again.ids() == std::vector{id});
}

TEST_CASE("A crash is reported with its operands, and the rest is still tested", "[faults]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.exch<int>([](auto* p, auto v) { if (v == 5) __builtin_trap(); return __atomic_exchange_n(p, v, 0); });
    ops.add<int>([](auto* p, auto v) { return __atomic_fetch_sub(p, v, 0); });
    ops.inc<int>([](auto* p) { static int inside; if (__atomic_fetch_add(&inside, 1, 0) > 0) __builtin_trap();
                               __atomic_fetch_add(p, 1, 0); __atomic_fetch_sub(&inside, 1, 0); });)");
  const Run run = workspace.verify("--adapter adapter.cpp" + exact_engines);
  CHECK(run.code == 1);
  CHECK_THAT(run.out, Has("exch crashes") && Has("exch(5)") && Has("adapter.cpp:4") &&
                          Has("add is wrong") && Has("inc crashes in a race"));
}

TEST_CASE("A slow first call is no hang, and a call that sleeps proves none", "[faults][sweep]") {
  const Workspace workspace;
  workspace.write_adapter(R"(ops.exch<int>([](auto* p, auto v) {
      static const bool warm = [] { while (std::clock() < 2 * CLOCKS_PER_SEC && !SLEEPS) {} return true; }();
      if (SLEEPS && v == 5) pause();
      return __atomic_exchange_n(p, v, 0); });)",
                          "#include <ctime>\n#include <unistd.h>");
  CHECK(workspace.gate("-D SLEEPS=0 --engine sequential").code == 0);
  const Run run = workspace.gate("-D SLEEPS=1 --engine sequential");
  CHECK(run.code == 3);
  CHECK_THAT(run.result().at("reasons").at(0), Has("exch(5)"));
}

TEST_CASE("Built-in faults shrink until nothing can be dropped", "[faults]") {
  const auto [subject, engines, threads, count] =
      GENERATE(table<std::string, std::string, std::size_t, std::size_t>({
          {"omp-atomic-and-critical", exact_engines, 2, 11},
          {"plain", " --engine stress --ops add --types i32" + until_found, 2, 1},
          {"omp-capture-min", exact_engines, 1, 2},
          {"omp-capture-min", " --engine stress --ops min,max" + until_found, 1, 2},
      }));
  const Json findings =
      Workspace().verify("--json - --subject " + subject + engines).result().at("findings");
  CAPTURE(subject, engines);
  CHECK(findings.size() == count);
  for (const Json& finding : findings) {
    CHECK(shape_of(finding) == std::vector<std::size_t>(threads, 1));
  }
}

TEST_CASE("Replay passes once the fault is mended, even if its lines have moved", "[replay]") {
  const auto [engine, evidence] = GENERATE(table<std::string, std::string>(
      {{"stress", "control was caught"}, {"explore", "in any of its"}}));
  const Workspace workspace;
  workspace.write_adapter("ops.add<int>([](auto* p, auto v) { *p += v; });");
  workspace.write("report.json",
                  "\xEF\xBB\xBF" + workspace.gate("--engine " + engine + until_found).out + "\r\n");
  workspace.write_adapter(
      "ops.load<int>([](auto* p) { return *p; });\nops.add<int>([](auto* p, auto v) { "
      "__atomic_fetch_add(p, v, 0); });");
  const Run mended = workspace.verify("replay report.json");
  CHECK(mended.code == 0);
  CHECK_THAT(mended.out, Has("not-atomic:add did not show") && Has(evidence));
  CHECK(workspace.verify("replay report.json --subject plain" + until_found).code == 1);
  workspace.write_adapter("ops.load<int>([](auto* p) { return *p; });");
  CHECK_THAT(workspace.verify("replay report.json").err, Has("no longer lists add"));
}

TEST_CASE("A report from the first release opens in every command", "[replay]") {
  const Workspace workspace;
  workspace.write("old.json", read_file(source_folder / "tests/released/schema-1.json"));
  CHECK(workspace.verify("replay old.json --json -" + until_found).ids() ==
        std::vector<std::string>{"not-atomic:add+cas"});
  CHECK(workspace.verify("merge old.json --html page.html --junit junit.xml").code == 1);
  CHECK_THAT(read_file(workspace.path("junit.xml")), Has("No serial order"));
  REQUIRE(workspace
              .verify("--subject omp-atomic-and-critical --ops add,cas --types i32 --json new.json")
              .code == 1);
  CHECK(workspace.verify("diff old.json new.json").code == 0);
}

TEST_CASE("Replay refuses what is no report", "[replay]") {
  const Workspace workspace;
  const Run made = workspace.verify("--subject omp-capture-min --engine sequential --json -");
  const auto with = [&](const std::string& pointer, const Json& value) {
    Json report = made.json();
    report[Json::json_pointer(pointer)] = value;
    return report.dump();
  };
  const std::string step = "/results/0/findings/0/witness/threads/0/0";
  const std::vector<std::pair<std::string, std::string>> reports{
      {made.out.substr(0, made.out.size() / 2), "parse error"},
      {"[1, 2]", "not a report"},
      {with("/schema", 2), "schema 2"},
      {with("/results/0/findings", Json::array()), "holds no witness"},
      {with(step + "/offset", 14), "not a valid scenario"},
      {with(step + "/offset", 256), "not a valid scenario"},
      {with(step + "/operands/0", "five"), "hexadecimal"},
      {with(step + "/operation", "nand"), "unknown operation"},
      {std::string(65 << 20, ' '), "64 MiB"}};
  for (const auto& [text, cause] : reports) {
    workspace.write("report.json", text);
    const Run run = workspace.verify("replay report.json");
    CHECK(run.code == 2);
    CHECK_THAT(run.err, Has(cause));
  }
}

}  // namespace atomverify::testing
