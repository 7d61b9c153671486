#include <fmt/format.h>

#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

using TypeNames = std::set<std::string>;

/// A workspace with one of the samples as its adapter.
class WeakSample : public Workspace {
 public:
  explicit WeakSample(const std::string& sample) {
    const auto folder = source_folder / "tests/explored/weak";
    write("adapter.cpp", read_file(folder / (sample + ".cpp")));
    write("locked.hpp", read_file(folder / "locked.hpp"));
  }

  [[nodiscard]] Run explore(const std::string& more) const {
    return verify("--adapter adapter.cpp --engine explore --threads 2 --time 10ms " + more,
                  on_one_core());
  }
};

TypeNames blamed_types(const Run& run) {
  TypeNames types;
  const Json findings = run.result().at("findings");
  for (const Json& finding : findings) {
    for (const Json& entry_set : finding.at("shown_by")) {
      types.insert(entry_set.at(0).at("type").get<std::string>());
    }
  }
  return types;
}

}  // namespace

TEST_CASE("Locks that lack an order are caught, and their twins pass", "[weak]") {
  const std::string options = std::string("--json - --compiler ") + GENERATE("g++", "clang++");
  const WeakSample sample("unordered");
  const Run faulty = sample.explore(options);
  CAPTURE(options, faulty.err);
  CHECK(faulty.code == 1);
  CHECK(blamed_types(faulty) == TypeNames{"i8", "u8", "i16", "u16", "i32", "u32", "box"});
  CHECK(sample.explore(options + " --memory-model SC").code == 0);

  const Run fixed = sample.explore(options + " -D FIXED --memory-model C++");
  CHECK(fixed.code == 0);
  CHECK_FALSE(fixed.result().contains("warnings"));
  CHECK(fixed.result().at("evidence").at("explore").at("memory_model") == "c++");
}

TEST_CASE("A stale read is told with its lines, and is never called gone without one", "[weak]") {
  const WeakSample sample("unordered");
  const Run run = sample.explore("--types i8 --json report.json --write-expect known.toml");
  CHECK_THAT(run.out, Has("(stale)"));
  CHECK_THAT(run.out, Has("read at locked.hpp:16 is stale"));
  CHECK_THAT(run.out, Has("rests on the memory model (native)"));
  CHECK_THAT(run.out, !Has("real threads"));

  const Json report = sample.json("report.json");
  const Json& told = report.at("/results/0/findings/0/witness/interleaving"_json_pointer);
  const auto place_of = [&](const Json& index) {
    const Json& step = told.at("steps").at(index.get<std::size_t>());
    return fmt::format("{}:{}", step.at("file").get<std::string>(), step.at("line").get<int>());
  };
  const Json& stale = told.at("stale_read");
  CHECK(place_of(stale.at("read")) == "locked.hpp:16");
  CHECK(place_of(stale.at("missed_write")) == "locked.hpp:17");
  CHECK(place_of(stale.at("order_lacking").at(0)) == "adapter.cpp:20");
  CHECK(place_of(stale.at("order_lacking").at(1)) == "adapter.cpp:17");

  CHECK(sample.verify("replay report.json", on_one_core()).code == 1);
  CHECK(sample.verify("replay report.json --adapter adapter.cpp -D FIXED").code == 0);
  const std::string expecting = "--types i8 --expect known.toml ";
  CHECK_THAT(sample.explore(expecting + "-D FIXED").out, Has("GONE"));
  CHECK_THAT(sample.explore(expecting + "--memory-model sc --json sc.json").out, !Has("GONE"));
  CHECK_THAT(sample.verify("diff report.json sc.json").out, Has("takes a stale read"));

  CHECK(sample.explore("--types i8 --shard 1/2 --json 1.json --memory-model sc").code == 0);
  const int second = sample.explore("--types i8 --shard 2/2 --json 2.json").code;
  CHECK((second == 0 || second == 1));
  CHECK_THAT(sample.verify("merge 1.json 2.json").err, Has("different campaigns"));
  CHECK_THAT(sample.explore("--memory-model tso").err, Has("choose from: sc, native, c++"));
}

#ifdef __x86_64__
TEST_CASE("Code that is right on x86 fails only on request, and only if nowhere else",
          "[weak][sweep]") {
  const std::string options = std::string("--compiler ") + GENERATE("g++", "clang++");
  const WeakSample sample("x86");
  const Run usual = sample.explore(options + " --json -");
  CAPTURE(options, usual.err);
  CHECK(usual.code == 0);
  REQUIRE(usual.result().at("warnings").size() == 1);
  CHECK_THAT(usual.result().at("warnings").at(0).at("provenance"), Has("--memory-model c++"));

  const Run strict = sample.explore(options + " --memory-model c++ --json -");
  CHECK(blamed_types(strict) == TypeNames{"i8", "i16", "i32"});
  sample.write("report.json", strict.out);
  CHECK(sample.verify("replay report.json", on_one_core()).code == 1);
}
#endif

TEST_CASE("A crash by a stale read counts only under the model that was asked for", "[weak]") {
  const WeakSample sample("crash");
  const Run crashed = sample.explore("--json -");
  REQUIRE(crashed.ids() == std::vector<std::string>{"crash:add"});
  CHECK_THAT(crashed.result().at("findings").at(0).at("proof"), Has("is stale"));

  const Run warned = sample.explore("--json - -D BARRIER");
  CHECK(warned.code == 0);
  CHECK(warned.result().at("warnings").at(0).at("id") == "crash:add");
}

TEST_CASE("A module that may order memory unseen gets a warning, and no violation", "[weak]") {
  const auto [options, why] = GENERATE(table<std::string, std::string>({
      {"--flags '-L. -lfence'", "it calls library_fence in libfence.so"},
      {"--source fence.o", "it holds library_fence, which is prebuilt"},
      {"--source fence.cpp -D LABEL", "its assembly could not be announced"},
  }));
  const WeakSample sample("prebuilt-fence");
  sample.write("fence.cpp",
               "extern \"C\" void library_fence() {\n#ifndef LABEL\n"
               "__sync_synchronize();\n#endif\n}\n");
  sample.write("build.sh",
               "g++ -g -fPIC -c fence.cpp && g++ -shared fence.o -o libfence.so && "
               "exec \"$@\"\n");
  const Run run = sample.verify(
      "--adapter adapter.cpp --engine explore --time 10ms --memory-model c++ " + options,
      "sh build.sh");
  CAPTURE(options, run.err);
  CHECK(run.code == 0);
  CHECK_THAT(run.out, Has("WARNING  stale read"));
  CHECK_THAT(run.out, Has(why));
  CHECK_THAT(run.out, Has("memory model sc"));
}

TEST_CASE("Under emulation, only a fence that reaches the other blocks orders a lock", "[weak]") {
  const std::string options = GENERATE("--backend cuda-emulated --compiler g++",
                                       "--backend hip-emulated --compiler clang++");
  const Run run = WeakSample("device").explore(options + " --json -");
  CAPTURE(options, run.err);
  CHECK(blamed_types(run) == TypeNames{"i8", "i16", "i32", "i64"});
}

}  // namespace atomverify::testing
