#include <map>
#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

Json cell_at(const Json& grid, const std::string& row, const std::string& column) {
  const Json& labels = grid.at("labels");
  const auto place = [&](const std::string& label) {
    return static_cast<std::size_t>(std::find(labels.begin(), labels.end(), label) -
                                    labels.begin());
  };
  return grid.at("cells").at(place(row)).at(place(column));
}

/// "policy operation" to its side.
std::map<std::string, std::string> sides_in(const Json& result) {
  std::map<std::string, std::string> sides;
  for (const Json& policy : result.at("probe")) {
    for (const Json& answer : policy.at("answers")) {
      for (const Json& entry : answer.at("entries")) {
        sides[policy.at("policy").get<std::string>() + ' ' +
              entry.at("operation").get<std::string>()] = answer.at("side");
      }
    }
  }
  return sides;
}

void write_sided_adapter(const Workspace& workspace) {
  workspace.write_adapter(R"(
    ops.min<float>([](float* p, float v) { *p = v < *p ? v : *p; });
    ops.max<float>([](float* p, float v) {
      *p = *p != *p ? v : v != v ? *p : v > *p || (v == *p && !std::signbit(v)) ? v : *p; });
    ops.add<float>([](float* p, float v) { *p = std::fpclassify(*p + v) == FP_SUBNORMAL ? 0 : *p + v; });
    ops.sub<float>([](float* p, float v) { *p = *p != *p ? NAN : *p - v; });
    ops.cas<float>([](float* p, float e, float d) { return __atomic_compare_exchange(p, &e, &d, false, 0, 0); });
    ops.cas_weak<int>([](int* p, int e, int d) { static int n; return ++n % 100 != 0 && __sync_bool_compare_and_swap(p, e, d); });)",
                          "#include <cmath>");
}

}  // namespace

TEST_CASE("The matrix finds the three groups of omp-atomic-and-critical", "[matrix]") {
  const Run run = Workspace().verify("matrix --subject omp-atomic-and-critical --json -");
  CHECK(run.code == 1);
  const Json matrix = run.result().at("matrix");
  CHECK(matrix.at("groups") == Json::parse(R"([["add", "sub", "exch"], ["min", "max"], ["cas"]])"));
  CHECK(matrix.at("promised").at("cases") == Json{2, 4});
  CHECK(cell_at(matrix.at("operations"), "add", "exch").at("state") == "held");
  CHECK(cell_at(matrix.at("types"), "i32", "f64").at("state") == "held");
  const Json broken = cell_at(matrix.at("operations"), "cas", "add");
  CHECK(broken.at("state") == "broken");
  CHECK(broken.at("findings") == Json{"not-atomic:add+cas"});
  CHECK_THAT(broken.at("proof"), Has("No serial order"));
}

TEST_CASE("The matrix tells broken types, absent pairs and missing evidence apart", "[matrix]") {
  const Workspace workspace;
  const Json table =
      workspace.verify("matrix --subject lock-table --ops add --json -").result().at("matrix");
  CHECK(cell_at(table.at("types"), "i32", "i64").at("state") == "broken");
  CHECK(cell_at(table.at("types"), "i32", "f32").at("state") == "held");

  const Run run = workspace.verify("matrix --subject cas-loop --engine sequential --json -");
  const Json untested = run.result().at("matrix");
  CHECK(cell_at(untested.at("operations"), "add", "cas").at("state") == "absent");
  CHECK(cell_at(untested.at("operations"), "add", "min").at("state") == "no-evidence");
  CHECK(untested.at("groups").empty());
  CHECK_THAT(workspace.verify("matrix --subject cas-loop --engine sequential").out,
             !Has("case 4 held"));
}

TEST_CASE("The probe tells each side, with the calls that show it", "[probe]") {
  const Workspace workspace;
  write_sided_adapter(workspace);
  const Run run = workspace.verify("probe --adapter adapter.cpp --json -");
  CHECK(run.code == 0);
  CHECK(sides_in(run.result()) ==
        std::map<std::string, std::string>{{"nan-in-min-max min", "keeps-old"},
                                           {"nan-in-min-max max", "number"},
                                           {"signed-zeros min", "keeps-old"},
                                           {"signed-zeros max", "ordered"},
                                           {"nan-payloads add", "kept"},
                                           {"nan-payloads sub", "changed"},
                                           {"subnormals add", "flushed"},
                                           {"subnormals sub", "kept"},
                                           {"subnormals min", "kept"},
                                           {"subnormals max", "kept"},
                                           {"float-cas cas", "bits"},
                                           {"weak-cas cas_weak", "spurious"}});
  CHECK_THAT(workspace.verify("probe --adapter adapter.cpp").out,
             Has("add(5.877472e-39) on 0.0 left 0.0"));
}

TEST_CASE("An operation that is simply wrong takes no side", "[probe]") {
  const Workspace workspace;
  workspace.write_adapter("ops.min<float>([](float* p, float) { *p = 7; });");
  const Run run = workspace.verify("probe --adapter adapter.cpp --json -");
  CHECK(run.code == 1);
  CHECK(run.ids() == std::vector<std::string>{"wrong-result:min"});
  CHECK_FALSE(run.result().contains("probe"));
}

TEST_CASE("--require makes a side binding", "[probe]") {
  const Workspace workspace;
  write_sided_adapter(workspace);
  CHECK(workspace.gate("--engine sequential --require float-cas=bits").code == 0);
  const Run run = workspace.gate("--engine sequential --require Subnormals=Kept");
  CHECK(run.ids() == std::vector<std::string>{"requirement:add:subnormals"});
  workspace.write("report.json", run.out);
  CHECK(workspace.verify("replay report.json").code == 1);
  CHECK(workspace.verify("replay report.json --subject cas-loop").code == 0);
  CHECK_THAT(workspace.gate("--require subnormals=bits").err, Has("kept, flushed"));
}

TEST_CASE("On a device the probe asks each kind of memory", "[opencl]") {
  const Json results =
      Workspace().verify("probe --backend opencl --subject cas-loop --json -").json().at("results");
  std::set<std::string> kinds;
  for (const Json& result : results) {
    kinds.insert(result.at("device").at("memory").get<std::string>());
  }
  CHECK(kinds == std::set<std::string>{"global", "shared", "managed", "pinned"});
  CHECK(sides_in(results.at(1)).at("subnormals add") == "kept");
}

TEST_CASE("diff shows how g++ and clang differ on one adapter", "[probe]") {
  const Workspace workspace;
  const std::string probe = "probe --adapter " + in_source("examples/fmin.cpp");
  REQUIRE(workspace.verify(probe + " --compiler g++ --json gcc.json").code == 0);
  REQUIRE(workspace.verify(probe + " --compiler clang++ --json clang.json").code == 0);
  const Run run = workspace.verify("diff gcc.json clang.json");
  CHECK(run.code == 1);
  CHECK_THAT(run.out, Has("signed-zeros"));
  CHECK(workspace.verify("diff gcc.json gcc.json").code == 0);
}

TEST_CASE("A benchmark times each subject from one address to one each, beside its verdict",
          "[bench]") {
  const auto [backend, threads] =
      GENERATE(table<std::string, int>({{"threads", 2}, {"opencl", 4096}}));
  const Run run = Workspace().verify(
      "bench --subject cas-loop,exchange-float-add --ops add --types f32 --items 4096 "
      "--threads 2 --time 50ms --json - --backend " +
      backend);
  const Json results = run.json().at("results");
  CAPTURE(backend, run.err);
  REQUIRE(results.size() == 2);
  CHECK(results[0].at("verdict") == "pass");
  // Its add is atomic with itself, but not with the operations beside it.
  CHECK(results[1].at("verdict") == "violation");
  for (const Json& result : results) {
    REQUIRE(result.at("bench").size() == 1);
    const Json& points = result.at("bench").at(0).at("points");
    CHECK(points.front().at("addresses") == 1);
    CHECK(points.back().at("addresses") == threads);
    CHECK(points.back().at("threads") == threads);
    CHECK(points.back().at("calls") == 4096);
    CHECK(points.back().at("runs") >= 3);
  }
}

}  // namespace atomverify::testing
