// No run passes on less than it claims, and no file is left saying more than the last run did.

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing::trust {
namespace {

const std::string quick = " --engine sequential --ops add --types i32 ";

void take_adapter(const Workspace& workspace, const std::string& name) {
  workspace.write("adapter.cpp", read_file(source_folder / "tests/trust" / name));
}

bool expects(const Workspace& workspace, const std::string& id) {
  return read_file(workspace.path("known.toml")).find('"' + id + '"') != std::string::npos;
}

}  // namespace

TEST_CASE("Cases 1 and 4 together are not case 3", "[trust]") {
  const Workspace workspace;
  take_adapter(workspace, "cases-1-and-4.cpp");
  const Run both = workspace.gate("--case 1,4");
  CHECK(both.code == 0);
  CHECK(both.ids().empty());
  CHECK(workspace.gate("--case 3").ids() == Command{"not-atomic:add+exch:mixed-types"});
}

TEST_CASE("Replay shows a fault that needs an address, a count or earlier calls", "[trust]") {
  const std::string file =
      GENERATE("replay-line-end.cpp", "replay-256th.cpp", "replay-after-another.cpp");
  const Workspace workspace;
  take_adapter(workspace, file);
  for (int seed = 1; seed <= 10; ++seed) {
    CAPTURE(file, seed);
    const std::string seeded = " --seed " + std::to_string(seed);
    REQUIRE(
        workspace.verify("--adapter adapter.cpp --engine sequential --json r.json" + seeded).code ==
        1);
    CHECK(workspace.verify("replay r.json").code == 1);
  }
  CHECK(workspace.verify("replay r.json --adapter adapter.cpp -D FIXED").code == 0);
}

TEST_CASE("Replay never passes a subject that has not changed", "[trust]") {
  const Workspace workspace;
  workspace.write_adapter(
      R"(ops.add<int>([](int* p, int v) { static const bool bad = std::getenv("BAD");
         return __atomic_fetch_add(p, v, 0) + bad; });)",
      "#include <cstdlib>");
  REQUIRE(
      workspace.verify("--adapter adapter.cpp --engine sequential --json r.json", "BAD=1").code ==
      1);
  const Run again = workspace.verify("replay r.json");
  CHECK(again.code == 3);
  CHECK_THAT(again.out, Has("nothing in the subject has changed"));
}

TEST_CASE("A storm finds a CAS that is not atomic with what moves the value", "[trust]") {
  const Workspace workspace;
  for (int seed = 1; seed <= 10; ++seed) {
    CAPTURE(seed);
    CHECK(workspace
              .verify("--subject omp-atomic-and-critical --ops add,cas --types i32 --engine storm "
                      "--seed " +
                      std::to_string(seed))
              .code == 1);
  }
  workspace.write_adapter(R"(
    ops.inc<unsigned>([](auto* p) { return __atomic_fetch_add(p, 1, 0); });
    ops.bit_or<unsigned>([](auto* p, auto v) { return __atomic_fetch_or(p, v, 0); });
    ops.cas<unsigned>([](auto* p, auto e, auto d) {
      static std::mutex mutex;
      const std::scoped_lock lock(mutex);
      const unsigned old = *p;
      if (old == e) *p = d;
      return old; });)",
                          "#include <mutex>");
  CHECK(workspace.gate("--engine storm --time 2s").ids() ==
        Command{"not-atomic:bit_or+cas", "not-atomic:inc+cas"});
}

TEST_CASE("Storms name the pairs in which one call soon stops writing", "[trust]") {
  const Json result =
      Workspace()
          .verify("--ops bit_and,bit_or --types u32 --engine storm --time 200ms --json -")
          .result();
  CHECK(result.at("verdict") == "pass");
  CHECK(result.at("/evidence/storm/pairs"_json_pointer) == 1);
  CHECK(result.at("not_covered").size() == 2);
}

TEST_CASE("A narrower run keeps an expectation, and the same run on mended code drops it",
          "[trust]") {
  const Workspace workspace;
  take_adapter(workspace, "weak-as-strong.cpp");
  const std::string update = "--expect known.toml --write-expect known.toml ";
  const Run first = workspace.gate("--write-expect known.toml --engine sequential,explore");
  REQUIRE(first.code == 1);
  const std::string id = first.ids().at(0);
  const std::string written = read_file(workspace.path("known.toml"));
  const auto calls_it_gone = [&](const std::string& options) {
    const Json result = workspace.gate(update + options).result();
    CHECK_FALSE(result.contains("error"));
    return result.contains("gone");
  };
  const bool names_its_search = GENERATE(true, false);
  if (names_its_search) {
    // Beside the stress engine, exploration gets next to none of this time.
    CHECK_FALSE(calls_it_gone("--time 0.001ms"));
  } else {
    workspace.write("known.toml", written.substr(0, written.find("found_by")));
  }
  for (const char* narrower :
       {"--engine sequential", "--engine sequential,stress", "--threads 1"}) {
    CAPTURE(narrower, names_its_search);
    CHECK_FALSE(calls_it_gone(narrower));
    CHECK(expects(workspace, id));
  }
  workspace.write_adapter(correct_add);
  CHECK(workspace.gate(update).code == 0);
  CHECK(expects(workspace, id));

  workspace.write_adapter(
      "ops.cas<int>([](int* p, int e, int d) { return __sync_val_compare_and_swap(p, e, d); });");
  if (names_its_search) {
    CHECK(workspace.gate(update + "--backend threads").code == 0);
    CHECK(expects(workspace, id));
  }
  CHECK(workspace.gate(update + "--time 2s").result().contains("gone"));
  CHECK_FALSE(expects(workspace, id));
}

TEST_CASE("No failed run leaves an earlier pass in its reports", "[trust]") {
  const auto [name, mistake] = GENERATE(table<std::string, std::string>({
      {"r", "--shard 5/2"},
      {"r", "--shard auto"},
      {"r", "--shard"},
      {"r", "--time"},
      {"r", "--no-such-option"},
      {"r", "--expect missing.toml"},
      {"r", "--write-expect broken.toml"},
      {"r", "--write-expect no/such/folder.toml"},
      {"r", "merge missing.json"},
      {"r", "replay missing.json"},
      {"r", "list"},
      {"r{shard}", "--shard 1/0"},
  }));
  const Workspace workspace;
  workspace.write("broken.toml", "[");
  const std::string reports = " --json " + name + ".json --junit " + name + ".xml";
  const std::string stem = name == "r" ? "r" : "r1";
  REQUIRE(workspace.verify(quick + "--shard 1/1" + reports).code == 0);
  CAPTURE(mistake);
  CHECK(workspace.verify(mistake + reports).code == 2);
  CHECK(workspace.json(stem + ".json").at("verdict") == "error");
  CHECK_THAT(read_file(workspace.path(stem + ".xml")), Has("<error"));
  CHECK(read_file(workspace.path("broken.toml")) == "[");
}

TEST_CASE("An error is not written over an input", "[trust]") {
  const Workspace workspace;
  workspace.write("r.json", "mine");
  const std::string arguments =
      GENERATE("replay r.json --json r.json", "--adapter=r.json --json r.json",
               "merge r.json --json=r.json --no-such-option");
  CHECK(workspace.verify(arguments).code == 2);
  CHECK(read_file(workspace.path("r.json")) == "mine");
}

TEST_CASE("A closed standard stream changes no verdict, and harms no log", "[trust]") {
  const std::string closing = GENERATE("<&-", ">&-", "<&- >&-", "<&- >&- 2>&-");
  const Workspace workspace;
  workspace.write("log", "earlier\n");
  const std::string wrapper = "sh -c 'exec \"$@\" >> log 2>&1 " + closing + "' sh";
  CAPTURE(closing);
  CHECK(workspace.verify(quick + "--json r.json", wrapper).code == 0);
  CHECK(read_file(workspace.path("log")).starts_with("earlier\n"));
  CHECK(workspace.json("r.json").at("verdict") == "pass");
  CHECK(workspace.verify(quick + "--json -", wrapper).code == (closing == "<&-" ? 0 : 2));
}

TEST_CASE("A newline in a path is no command to GitHub", "[trust]") {
  const Workspace workspace;
  const std::string name = "a\n::warning::mine\n ::notice::mine ##[error]mine.cpp";
  const std::string body = GENERATE("return *p += v;", "does not compile");
  workspace.write_adapter("ops.add<int>([](int* p, int v) { " + body + " });");
  std::filesystem::rename(workspace.path("adapter.cpp"), workspace.path(name));
  const Run run =
      workspace.verify("--engine sequential --adapter '" + name + "'", "GITHUB_ACTIONS=true");
  CHECK_THAT(run.out, Has("::error "));
  CHECK_THAT(run.out + run.err, !Has("\n::warning") && !Has("\n ::notice"));
  CHECK_THAT(run.out.substr(0, run.out.find("::error ")) + run.err, !Has("##["));
}

#if ATOMVERIFY_THINNING == 1  // A sanitizer reserves terabytes.
TEST_CASE("A huge report is refused in little memory", "[trust]") {
  const Workspace workspace;
  const std::string item = GENERATE("0,", "{},", "[],");
  std::string text = R"({"schema": 1, "verdict": "pass", "results": [)";
  while (text.size() < 60 << 20) {
    text += item;
  }
  workspace.write("huge.json", text + "0]}");
  const Run run = workspace.verify("merge huge.json", "prlimit --as=" + std::to_string(200 << 20));
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("huge.json") && Has("limit"));
}
#endif

TEST_CASE("Under all backends, one with nothing to do is skipped", "[trust]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add + R"(
#ifndef ATOMVERIFY_EMULATED
    ops.exch<long>([](long* p, long v) { return __atomic_exchange_n(p, v, 0); });
    ops.cas_weak<int>([](int* p, int e, int d) { return __sync_bool_compare_and_swap(p, e, d); });
#endif
  )");
  const std::string everywhere =
      " --adapter adapter.cpp --backend all --device-compiler no-such-compiler --json -";
  for (const std::string command : {"probe", "--engine sequential --ops exch"}) {
    const Run run = workspace.verify(command + everywhere);
    CAPTURE(command, run.err);
    CHECK(run.code == 0);
    CHECK_THAT(run.out, Has("nothing is left to"));
  }
  CHECK(workspace.verify("probe --ops add" + everywhere).code == 2);
}

TEST_CASE("The time and the patience end a run that would take hours", "[trust]") {
  const std::string engine = GENERATE("sequential", "stress");
  const Workspace workspace;
  workspace.write_adapter(
      "ops.add<int, long, unsigned>([](auto* p, auto v) { usleep(SLEEP); return "
      "__atomic_fetch_add(p, v, 0); });",
      "#include <unistd.h>");
  const Run run = workspace.gate("--patience 500ms --engine " + engine +
                                 (engine == "stress" ? " -D SLEEP=2000" : " -D SLEEP=900000"));
  CAPTURE(engine, run.out);
  CHECK(run.code == 3);
  CHECK_THAT(run.result().at("reasons").at(0), Has("--patience"));
}

TEST_CASE("An expectation without types stays so, and its reason stays on one line", "[trust]") {
  const Workspace workspace;
  workspace.write_adapter("ops.add<int, long>([](auto* p, auto v) { return *p += v; });");
  workspace.write("known.toml", R"([[finding]]
id = "wrong-result:add"
reason = "two\nlines"
)");
  const std::string gate = "--adapter adapter.cpp --engine sequential --expect known.toml ";
  CHECK_THAT(workspace.verify(gate + "--types i32 --write-expect known.toml").out,
             Has("wrong-result:add: two lines\n"));
  CHECK(workspace.verify(gate).code == 0);
}

TEST_CASE("Any name of an operation can be selected, expected and gone", "[trust]") {
  const Workspace workspace;
  workspace.write_adapter(R"(ops.define<unsigned>("lib::plus+, fast",
      [](unsigned* p, unsigned v) { return __atomic_fetch_add(p, v + BIAS, 0); },
      [](unsigned old, unsigned v) { return old + v; });)");
  const Run wrong = workspace.gate("--engine sequential -D BIAS=1 --write-expect known.toml");
  const std::string again = wrong.finding("wrong-result:lib::plus+, fast").at("again");
  CHECK_THAT(again, Has("lib::plus+__fast"));
  CHECK(workspace.verify(again.substr(again.find(' '))).code == 1);
  CHECK(workspace.gate("--engine sequential -D BIAS=0 --expect known.toml")
            .result()
            .contains("gone"));
}

TEST_CASE("Inlined entries are all counted, though one between them crashes", "[trust]") {
  const Workspace workspace;
  workspace.write_adapter(
      R"(
      ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, 0); });
      ops.sub<int>([](int*, int) -> int { __builtin_trap(); });
      ops.exch<int>([](int* p, int v) { return __atomic_exchange_n(p, v, 0); });)",
      "int is_literal(int x) { return __builtin_constant_p(x); }");
  CHECK(workspace.gate("--engine sequential")
            .result()
            .at("/evidence/sequential/inlined"_json_pointer) == 2);
}

}  // namespace atomverify::testing::trust
