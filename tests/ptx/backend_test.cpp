// `verify --backend ptx`, as users run it. An adapter holds several operations, since each run of
// nvcc takes seconds; in case 2 they do not meet.

#include <fmt/format.h>

#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

using Catch::Matchers::Equals;
using Ids = std::set<std::string>;

const std::filesystem::path ptx_adapters = source_folder / "tests/ptx/adapters";

struct PtxWorkspace : Workspace {
  PtxWorkspace() { std::filesystem::copy(ptx_adapters, path()); }

  /// The short time leaves exploration its first round, which the patience covers.
  [[nodiscard]] Run run(const std::string& arguments, const std::string& wrapper = "") const {
    return verify(arguments + " --backend ptx --time 1ms --patience 10m --json -", wrapper);
  }
};

/// "faults.cu:12", for the line that holds the text.
std::string line_with(const std::string& file, const std::string& text) {
  const std::string source = read_file(ptx_adapters / file);
  const std::string before = source.substr(0, source.find(text));
  REQUIRE(before.size() < source.size());
  return fmt::format("{}:{}", file, 1 + std::ranges::count(before, '\n'));
}

/// "OPERATION: WHY", a line for each.
std::string gaps_of(const Run& run) {
  std::string text;
  const Json result = run.result();
  for (const Json& gap : result.at("not_covered")) {
    const Json& entries = gap.at("entries");
    text += fmt::format("{}: {}\n",
                        entries.empty() ? "all" : entries[0].at("operation").get<std::string>(),
                        gap.at("why").get<std::string>());
  }
  return text;
}

const std::string may_never_show = "a given card may never show it";

}  // namespace

TEST_CASE("Faults of scope, warps and inline PTX are found with their lines, and replay",
          "[backend]") {
  const PtxWorkspace workspace;
  const Run run = workspace.run("--adapter faults.cu --case 2", on_one_core());
  CAPTURE(run.err);
  REQUIRE(run.code == 1);
  const Ids expected{"not-atomic:add",      "not-atomic:inc",      "deadlock:sub",
                     "deadlock:bit_xor",    "wrong-result:min",    "crash:exch",
                     "wrong-result:bit_or", "wrong-result:bit_and"};
  CHECK(run.id_set() == expected);
  CHECK(run.result().at("interpreted") == true);
  CHECK(run.result().at("engines") == Json{"sequential", "explore"});

  const auto line = [](const std::string& text) { return line_with("faults.cu", text); };
  CHECK_THAT(run.proof("not-atomic:add"),
             Has(may_never_show) && Has(line("atomicAdd_block") + " leaves out the other block"));
  const Json scoped = run.finding("not-atomic:add").at("witness").at("interleaving");
  CHECK(scoped.at("positions")[0].at("block") != scoped.at("positions")[1].at("block"));
  CHECK(scoped.at("latitude").at("kind") == "narrow-scope");
  CHECK_THAT(run.proof("not-atomic:inc"), Has("reads an absent lane") && Has(may_never_show) &&
                                              Has(line("__shfl_sync") + ".\n"));
  CHECK_THAT(run.proof("deadlock:sub"), Has("for lanes 1-31") &&
                                            Has(line_with("common.cuh", "__ballot_sync")) &&
                                            !Has(may_never_show));
  CHECK_THAT(run.proof("deadlock:bit_xor"), Has("wait forever on lock") && !Has(may_never_show));
  CHECK_THAT(run.proof("crash:exch"), Has("stray address") && Has(line("ops.exch")));
  CHECK_THAT(run.proof("wrong-result:bit_and"), Has("(void)bit_and"));

  workspace.write("report.json", run.out);
  const Run replay = workspace.verify("replay report.json --json -");
  CHECK(replay.code == 1);
  CHECK(replay.id_set() == expected);
  CHECK(replay.proof("crash:exch") == run.proof("crash:exch"));

  const Run in_one_block =
      workspace.run("--adapter faults.cu --case 2 --ops add,max --scope block");
  CHECK(in_one_block.code == 0);
  const Run shared = workspace.run("--adapter faults.cu --case 2 --ops add,max --memory shared");
  CHECK(shared.id_set() == Ids{"not-atomic:max"});
  CHECK_THAT(shared.proof("not-atomic:max"),
             Has(line("const int old = *p")) && !Has(may_never_show));

  workspace.write("faults.cu", "#define FIXED\n" + read_file(ptx_adapters / "faults.cu"));
  CHECK(workspace.verify("replay report.json").code == 0);
  CHECK(workspace.run("--adapter faults.cu --case 2").code == 0);
  CHECK(workspace.run("--adapter faults.cu --case 2 --memory shared").code == 0);
}

TEST_CASE("A lock that lacks order loses an update to a stale read", "[backend]") {
  const PtxWorkspace workspace;
  const std::string adapter = "--adapter weak.cu --case 2";
  const Run run = workspace.run(adapter);
  CAPTURE(run.err);
  const Ids within_a_block{"not-atomic:add", "not-atomic:sub", "not-atomic:bit_xor",
                           "not-atomic:exch"};
  Ids expected = within_a_block;
  expected.insert("not-atomic:bit_or");
  REQUIRE(run.id_set() == expected);
  const auto line = [](const std::string& text) { return line_with("weak.cu", text); };
  CHECK_THAT(run.proof("not-atomic:add"),
             Has("(stale)") && Has(line("const int old") + " is stale") &&
                 Has(line("*p = change") + ".\n") && Has(line("atomicExch") + " and thread") &&
                 Has(line("atomicCAS") + ".\n") && Has("rests on the memory model (c++)"));
  CHECK_THAT(run.proof("not-atomic:bit_or"), Has("membar.cta  "));

  workspace.write("report.json", run.out);
  CHECK(workspace.verify("replay report.json --json -").id_set() == expected);
  CHECK(workspace.run(adapter + " --scope block").id_set() == within_a_block);
  CHECK(workspace.run(adapter + " --memory shared").id_set() == within_a_block);
  CHECK(workspace.run(adapter + " --memory-model sc").code == 0);
  const Run twin = workspace.run(adapter + " -D FIXED");
  CHECK(twin.code == 0);
  CHECK(twin.result().at("evidence").at("explore").at("memory_model") == "c++");
}

TEST_CASE("Faults behind operands, histories, places and callers are found, and replay",
          "[backend]") {
  const PtxWorkspace workspace;
  const Run run = workspace.run("--adapter search.cu");
  CAPTURE(run.err);
  const Ids expected{"hang:add",          "neighbour-damaged:mul", "not-atomic:add",
                     "not-atomic:bit_or", "not-atomic:bit_xor",    "not-atomic:dec",
                     "not-atomic:inc",    "not-atomic:load+store", "not-atomic:min+max",
                     "not-atomic:sub",    "wrong-result:bit_and"};
  CHECK(run.id_set() == expected);
  workspace.write("report.json", run.out);
  CHECK(workspace.verify("replay report.json --json -").id_set() == expected);

  const Run twin = workspace.run("--adapter search.cu -D FIXED");
  CHECK(twin.code == 0);
  CHECK_THAT(gaps_of(twin), Equals(""));
}

TEST_CASE("Expected findings, shards, the matrix and the probe work on PTX", "[backend]") {
  const PtxWorkspace workspace;
  workspace.write_adapter(
      "ops.add<int>([](int* p, int v) { return atomicAdd_block(p, v); });"
      "ops.add<float>([](float* p, float v) { return atomicAdd(p, v); });"
      "ops.exch<float>([](float* p, float v) { return atomicExch(p, v); });",
      "#if !defined(ATOMVERIFY_CUDA) || defined(ATOMVERIFY_EMULATED)\n#error\n#endif");
  const std::string adapter = " --adapter adapter.cpp";
  CHECK(workspace.run("--write-expect known.toml" + adapter).ids() ==
        std::vector<std::string>{"not-atomic:add"});
  CHECK(workspace.run("--expect known.toml" + adapter).code == 0);

  workspace.write("1.json", workspace.run("--shard 1/2" + adapter).out);
  workspace.write("2.json", workspace.run("--shard 2/2" + adapter).out);
  const Run merged = workspace.verify("merge 1.json 2.json --json -");
  CHECK(merged.id_set() == Ids{"not-atomic:add"});
  CHECK(merged.result().at("interpreted") == true);

  const Json grid = workspace.run("matrix" + adapter).result().at("matrix").at("operations");
  CHECK(grid.at("cells")[0][0].at("state") == "broken");
  CHECK(grid.at("cells")[1][1].at("state") == "held");

  // A float add flushes subnormals on global memory only.
  const Json results =
      workspace.verify("probe --backend ptx --json -" + adapter).json().at("results");
  REQUIRE(results.size() == 2);
  CHECK(results[0].at("probe") != results[1].at("probe"));

  CHECK_THAT(workspace.verify("bench --backend ptx").err,
             Has("bench does not run on --backend ptx"));
  CHECK_THAT(workspace.verify("--backend ptx --engine stress").err,
             Has("the stress engine runs on"));
  CHECK(workspace.run("--engine all --types f32" + adapter).code == 0);

  // What a race found on another backend is explored here.
  Json raced = merged.json();
  raced["results"][0]["findings"][0]["engine"] = "stress";
  raced["results"][0]["findings"][0]["witness"].erase("interleaving");
  workspace.write("raced.json", raced.dump());
  CHECK(workspace.verify("replay raced.json").code == 1);
  CHECK(workspace.verify("--backend ptx --memory managed").code == 2);
}

TEST_CASE("libcu++ and cooperative groups pass, with nothing left uncovered", "[backend]") {
  const Run run = PtxWorkspace().run("--adapter toolkit.cu --arch sm_80");
  CAPTURE(run.err);
  CHECK(run.code == 0);
  CHECK_THAT(gaps_of(run), Equals(""));
}

TEST_CASE("whole_warp calls are made by 32 lanes, and by no other backend", "[backend]") {
  const PtxWorkspace workspace;
  const Run wrong = workspace.run("--adapter whole_warp.cu --case 2 --ops add,sub,inc");
  CHECK(wrong.id_set() == Ids{"wrong-result:add", "not-atomic:sub", "not-atomic:inc"});
  CHECK_THAT(wrong.proof("not-atomic:inc"), Has("64 calls from 64 threads"));
  workspace.write("report.json", wrong.out);
  CHECK(workspace.verify("replay report.json --json -").id_set() == wrong.id_set());

  const Run right = workspace.run("--adapter whole_warp.cu -D FIXED --ops add,sub,inc");
  CHECK(right.code == 0);
  CHECK_THAT(right.result().at("unexercised").dump(), Has("a NaN or a subnormal"));
  const Json probed = workspace.run("probe --adapter whole_warp.cu -D FIXED").result();
  CHECK_FALSE(probed.contains("error"));
  CHECK_FALSE(probed.contains("probe"));
  CHECK(workspace.run("--adapter whole_warp.cu -D FIXED --ops bit_xor").code == 0);

  const Run emulated = workspace.verify(
      "--adapter whole_warp.cu --backend cuda-emulated --engine sequential --json -");
  CHECK(emulated.code == 3);
  CHECK_THAT(gaps_of(emulated), Has("add: only --backend ptx"));
}

TEST_CASE("What the interpreter lacks is named with its line, and is neither a finding nor a pass",
          "[backend]") {
  const PtxWorkspace workspace;
  const std::string adapter = "--adapter gaps.cu --source lock_table.cu --case 2";
  const auto line = [](const std::string& text) { return line_with("gaps.cu", text) + '\n'; };
  const Run run = workspace.run(adapter);
  CAPTURE(run.err);
  CHECK(run.code == 3);
  CHECK(run.ids().empty());
  CHECK_THAT(gaps_of(run), Has("min: the instruction sin.approx.f32 at ") && Has(line("__sinf")));
  CHECK_THAT(gaps_of(run), Has("max: the instruction pmevent at ") && Has(line("pmevent")));
  CHECK_THAT(gaps_of(run),
             Has("sub: a wait that the clock may end") && Has("store: its states are too many"));
  CHECK(workspace.run(adapter + " --ops exch,add").code == 0);

  const Run in_setup = workspace.run(adapter, "GAP_IN_SETUP=1");
  CHECK(in_setup.code == 3);
  CHECK_THAT(gaps_of(in_setup),
             Has("all: the adapter's setup reached a call of cudaGraphCreate at ") &&
                 Has(line("cudaGraphCreate")));
}

TEST_CASE("An adapter that cannot run gets an error that names the cause", "[backend]") {
  const PtxWorkspace workspace;
  const std::string listing = "ops.add<int>([](int* p, int v) { return atomicAdd(p, v); });";
  const auto error_of = [&](const std::string& preamble) {
    workspace.write_adapter(listing, preamble);
    const Run run = workspace.run("--adapter adapter.cpp");
    CHECK(run.code == 2);
    return run.err;
  };
  CHECK_THAT(error_of("void elsewhere(); ATOMVERIFY_SETUP { elsewhere(); }"),
             Has("nothing defines elsewhere()"));
  CHECK_THAT(
      error_of("__global__ void k(int* p) { *p = 1; } ATOMVERIFY_SETUP { k<<<1, 1>>>(nullptr); }"),
      Has("on the stray address 0x0 at ") && Has("adapter.cpp:2"));
  workspace.write_adapter(R"(ops.store<int>([](int*, int) { asm volatile("atom.nonsense;"); });)");
  CHECK(workspace.run("--adapter adapter.cpp").code == 2);
}

TEST_CASE("Structs, bools, pointers and meanings are interpreted", "[backend]") {
  const PtxWorkspace workspace;
  std::filesystem::copy(source_folder / "tests/types", workspace.path());
  for (const std::string memory : {"global", "shared"}) {
    const Run correct = workspace.run("--adapter device.cu --memory " + memory);
    CAPTURE(memory, correct.err);
    CHECK(correct.code == 0);
    CHECK(gaps_of(correct).empty());
  }
  const Run stray = workspace.run("--adapter device.cu -D STRAY --types point,bool");
  CHECK(stray.id_set() == Ids{"not-atomic:exch", "wrong-result:add"});
  CHECK_THAT(stray.proof("not-atomic:exch"), Has("exch({") && Has("write field 3: "));
}

}  // namespace atomverify::testing
