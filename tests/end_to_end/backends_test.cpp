#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// Hides every GPU and every OpenCL driver.
constexpr const char* no_devices =
    "CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=/nonexistent";

std::string example(const std::string& name) { return in_source("examples/" + name); }

Run opencl_gate(const Workspace& workspace, const std::string& listing,
                const std::string& options) {
  workspace.write("adapter.cl",
                  "\xEF\xBB\xBF#include <atomverify/adapter.clh>\r\n#include "
                  "\"lib.h\"\r\nATOMVERIFY_ADAPTER(ops) {\r\n" +
                      listing + "\r\n}\r\n");
  return workspace.verify(
      "--adapter adapter.cl --backend opencl -I 'my lib' --time 300ms --json - " + options);
}

}  // namespace

TEST_CASE("A backend without a device is unavailable by name, and skipped under all",
          "[backends]") {
  const Workspace workspace;
  const Run all = workspace.verify("--engine sequential --backend all", no_devices);
  CHECK(all.code == 0);
  for (const std::string backend : {"cuda", "hip", "opencl"}) {
    CAPTURE(backend);
    const std::string add = "--ops add --types i32 --backend omp," + backend;
    const Run named = workspace.verify("--engine sequential --json - " + add, no_devices);
    CHECK(named.code == 4);
    CHECK(named.json().at("results").at(1).at("reasons").size() == 1);
    CHECK(workspace.verify("--subject plain " + add, no_devices).code == 1);
    CHECK_THAT(all.out, Has("threads        PASS") && Has("SKIPPED       " + backend + "-native"));
    CHECK(workspace.verify("--backend all --subject " + backend + "-native", no_devices).code == 4);
  }
  CHECK_THAT(workspace.verify("list", no_devices).out, Has("unavailable: "));
}

TEST_CASE("A replay on all backends skips those that its subject does not suit", "[backends]") {
  const Workspace workspace;
  workspace.write_adapter("ops.add<int>([](int* p, int v) { return *p += v; });");
  REQUIRE(workspace.verify("--adapter adapter.cpp --engine sequential --json r.json").code == 1);
  workspace.write_adapter(correct_add);
  const Json report =
      workspace.verify("replay r.json --backend all --time 50ms --json -", no_devices).json();
  CHECK(report.at("verdict") == "pass");
  for (const Json& result : report.at("results")) {
    CHECK(result.at("backend") != "opencl");
  }
}

TEST_CASE("Storms find faults by themselves, and replay", "[backends]") {
  const Workspace workspace;
  const std::string backend = GENERATE("omp", "threads", "opencl");
  const Run broken = workspace.verify(
      "--engine storm --subject plain --ops add --types i32 --time 5m --json - --backend " +
      backend);
  REQUIRE(broken.code == 1);
  CHECK(broken.result().at("findings").at(0).at("witness").at("storm").at("flaw") ==
        "value-reused");
  workspace.write("report.json", broken.out);
  CHECK(workspace.verify("replay report.json").code == 1);

  const Run sound = workspace.verify(
      "--engine storm --case 3 --ops add,exch --types u32,u64 --time 500ms --json - --backend " +
      backend);
  REQUIRE(sound.code == 0);
  CHECK(sound.result().at("evidence").at("storm").at("control_catches") >= 12);
  CHECK(workspace
            .verify(
                "--engine storm --subject cas-loop --types f32 --ops add --time 200ms --backend " +
                    backend,
                on_one_core())
            .code == 3);
}

TEST_CASE("OpenCL adapters take every form, and headers from folders with spaces", "[opencl]") {
  const Workspace workspace;
  const std::string listing = R"(
    ATOMVERIFY_OLD(ops, add, int, atomic_add(p, v BIAS));
    ATOMVERIFY_NEW(ops, sub, unsigned int, atomic_sub(p, v) - v);
    ATOMVERIFY_VOID(ops, min, int, atomic_min(p, v));
    ATOMVERIFY_BOOL(ops, cas, int, atomic_cmpxchg(p, expected, desired) == expected);
    ATOMVERIFY_CAS_RESULT(ops, cas, int, lib_cas(p, &expected, desired));
    ATOMVERIFY_OLD(ops, load, char, *p);)";
  workspace.write("my lib/lib.h",
                  "bool lib_cas(ATOMVERIFY_SPACE int* p, int* e, int d) { int was = *e; return (*e "
                  "= atomic_cmpxchg(p, was, d)) == was; }");
  const Run run = opencl_gate(workspace, listing, "-D 'BIAS=+ 0'");
  CAPTURE(run.err);
  REQUIRE(run.code == 0);
  CHECK(run.result().at("entries").at(1).at("type") == "u32");
  CHECK(run.result().at("entries").at(1).at("line") == 6);
  CHECK(run.result().at("entries").at(5).at("type") == "i8");

  // On system scope the host is the partner; in shared memory a CPU device has no race to offer.
  CHECK(opencl_gate(workspace, listing, "-D 'BIAS=+ 0' --scope system --ops add,cas").code == 0);
  CHECK(opencl_gate(workspace, listing, "-D 'BIAS=+ 1' --memory shared").ids() ==
        std::vector<std::string>{"wrong-result:add"});
  CHECK_THAT(opencl_gate(workspace, listing, "").err,
             Has("adapter.cl:5: the adapter does not build"));
  const Run elsewhere = opencl_gate(workspace, listing, "--device 'no such'");
  CHECK(elsewhere.code == 4);
  CHECK_THAT(elsewhere.result().at("reasons").at(0), Has("choose from: 0 "));
}

TEST_CASE("OpenCL faults are caught, against the host too", "[opencl]") {
  const std::string scope = GENERATE("device", "system");
  const Workspace workspace;
  const Run run = workspace.verify("--backend opencl --json - --adapter " + example("opencl.cl") +
                                   " --scope " + scope);
  REQUIRE(run.code == 1);
  CHECK(run.ids() == std::vector<std::string>{"not-atomic:add"});
  workspace.write("report.json", run.out);
  const Run again = workspace.verify("replay report.json --json -");
  CHECK(again.code == 1);
  CHECK(again.result().at("device").at("scope") == scope);
}

TEST_CASE("A kernel's fault or time-out names its operation", "[opencl][sweep]") {
  const Workspace workspace;
  workspace.write(
      "my lib/lib.h",
      "void spin(volatile __global int* p, int v) { while (v == 5 && *p != 12345) {} *p = v; }");
  const Run crashed = opencl_gate(
      workspace,
      "ATOMVERIFY_VOID(ops, store, int, *(volatile __global int*)(v == 5 ? 8 : (size_t)p) = v);",
      "--engine sequential");
  CHECK(crashed.code == 1);
  CHECK_THAT(crashed.result().at("findings").at(0).at("proof"), Has("store(5)"));
  const Run stuck = opencl_gate(workspace, "ATOMVERIFY_VOID(ops, store, int, spin(p, v));",
                                "--engine sequential");
  CHECK(stuck.code == 3);
  CHECK_THAT(stuck.result().at("reasons").at(0), Has("store(5)"));
}

TEST_CASE("One adapter builds for the host and for each GPU", "[gpu-adapter]") {
  const Workspace workspace;
  const std::string backend = GENERATE(from_range(split_words(ATOMVERIFY_COMPILED_BACKENDS)));
  workspace.write("my adapter.cpp", read_file(source_folder / "examples" / "every-backend.cpp"));
  const std::string arguments =
      "--adapter 'my adapter.cpp' --engine sequential --json - --backend " + backend;
  const Run run = workspace.verify(arguments, no_devices);
  CAPTURE(backend, run.err);
  CHECK(run.code == (backend == "omp" ? 0 : 4));
  CHECK(workspace.verify(arguments, no_devices).result().at("adapter").at("from_cache") == true);
  workspace.write("$(touch expanded).cpp", "#error");
  CHECK(
      workspace.verify("--adapter '$(touch expanded).cpp' --backend " + backend, no_devices).code ==
      2);
  CHECK_FALSE(std::filesystem::exists(workspace.path("expanded")));
  workspace.write("my adapter.cpp",
                  "#include <atomverify/adapter.hpp>\nATOMVERIFY_ADAPTER(ops) { nothing(); }");
  CHECK_THAT(workspace.verify(arguments, no_devices).err,
             Has("my adapter.cpp:2: the adapter does not build"));
}

TEST_CASE("Device code is relocatable only if its sources need that", "[gpu-adapter]") {
  const std::string backend = GENERATE(from_range(split_words(ATOMVERIFY_COMPILED_BACKENDS)));
  const Workspace workspace;
  const auto relocatable = [&](const std::string& declaration, const std::string& definition) {
    workspace.write_adapter("ops.store<int>([](int* p, int v) { *p = v + bias(); });", declaration);
    workspace.write("more.cpp", "#include <atomverify/module/target.hpp>\n" + definition);
    const Run run = workspace.verify(
        "--adapter adapter.cpp --source more.cpp --engine sequential --json - --backend " + backend,
        no_devices);
    CAPTURE(backend, run.err);
    REQUIRE(run.code == (backend == "omp" ? 0 : 4));
    return run.result().at("adapter").at("command").get<std::string>().find("rdc") !=
           std::string::npos;
  };
  const std::string definition = "ATOMVERIFY_FUNCTION int bias() { return 0; }";
  CHECK_FALSE(relocatable(definition, "int on_the_host() { return 0; }"));
  // Debian 12's hipcc cannot link relocatable code beside the default lld.
  if (backend != "hip") {
    CHECK(relocatable("ATOMVERIFY_FUNCTION int bias();", "[[gnu::used]] " + definition) ==
          (backend != "omp"));
  }
}

}  // namespace atomverify::testing
