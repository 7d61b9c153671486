#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

std::string lib_add(const std::string& operand, const std::string& specifier = "inline") {
  return specifier + " int lib_add(int* p, int v) { return __atomic_fetch_add(p, " + operand +
         ", 0); }\n";
}

}  // namespace

TEST_CASE("Every form of listing builds and passes", "[adapter]") {
  const std::string options =
      GENERATE("", "--compiler clang++",
               "--backend threads --flags '-std=c++17 -Wall -Wextra -Wpedantic -Werror'",
               "--flags -ffast-math --ops add");
  const Workspace workspace;
  workspace.write_adapter(R"(
    using Some = atomverify::types<char, long, atomverify::types<long long>>;
    ops.add<Some, short>([](auto* p, auto v) { return fetch_add(p, v); });
    ops.add<long>([](long* p, long v) { fetch_add(p, v); });
    ops.add<unsigned>(&fetch_add<unsigned>);
    ops.inc<Some>([](auto* p) { return __atomic_add_fetch(p, 1, 0); }, atomverify::returns_new);
    ops.cas<long>([](auto* p, auto e, auto d) { return __sync_bool_compare_and_swap(p, e, d); });
    ops.cas<long>([](auto* p, auto e, auto d) { return __sync_val_compare_and_swap(p, e, d); });
    ops.cas_weak<float>([](auto* p, auto e, auto d) {
      return atomverify::cas_result{__atomic_compare_exchange(p, &e, &d, true, 0, 0), e};
    });)",
                          R"(#include <cstdio>
    #ifndef ATOMVERIFY_HOST
    #error
    #endif
    static int ready = 0;
    ATOMVERIFY_SETUP { ++ready; std::puts("noise"); }
    template <class T> ATOMVERIFY_FUNCTION T fetch_add(T* p, T v) { return ready == 1 ? __atomic_fetch_add(p, v, 0) : 0; })");
  const Run run = workspace.gate("--case 3 " + options);
  CAPTURE(options, run.err);
  REQUIRE(run.code == 0);
  CHECK(run.result().at("entries").at(2).at("cxx_type") == "long long");
  CHECK(run.result().at("entries").at(4).at("returns") == "void");
  CHECK(run.result().at("entries").at(4).at("line") == 12);
}

TEST_CASE("A build error leads with the adapter's line", "[builds]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const auto [listing, cause] = GENERATE(table<std::string, std::string>({
      {"ops.add<int>([](auto* p, auto v) { return nothing(p, v); });", "nothing"},
      {"ops.add<float>([](auto* p, auto v) { return only_int(p, v); });", "integers only"},
      {"ops.inc<bool>([](auto*) {});", "a bool cannot be counted"},
      {"ops.add<long double>([](auto*, auto) {});", "long double is not supported"},
      {"ops.bit_or<float>([](auto*, auto) {});", "integer types only"},
      {"ops.add<int>([](auto*, auto) { return true; });", "only cas and cas_weak"},
      {library_add, "undefined reference"},
  }));
  const Workspace workspace;
  workspace.write("lib.hpp",
                  "int lib_add(int*, int);\ntemplate <class T> T only_int(T*, T v) {\n"
                  "static_assert(T(0.5) == 0, \"integers only\"); return v; }\n");
  workspace.write_adapter(listing, "#include \"lib.hpp\"");
  const Run run = workspace.gate("--compiler " + compiler);
  CAPTURE(compiler, listing, run.err);
  CHECK(run.code == 2);
  CHECK(run.err.starts_with("error: adapter.cpp:3: the adapter does not build"));
  CHECK_THAT(run.err, Has(cause));
}

TEST_CASE("An adapter that cannot start is an error, never a violation", "[builds]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"int nothing;", "no ATOMVERIFY_ADAPTER"},
      {"ATOMVERIFY_ADAPTER(ops) {}", "lists no operation"},
      {"ATOMVERIFY_SETUP { __builtin_trap(); } ATOMVERIFY_ADAPTER(ops) {}", "in its setup"},
      {"ATOMVERIFY_SETUP { throw std::runtime_error(\"no licence\"); } ATOMVERIFY_ADAPTER(ops) {}",
       "no licence"},
  }));
  const Workspace workspace;
  workspace.write("adapter.cpp",
                  "#include <atomverify/adapter.hpp>\n#include <stdexcept>\n" + text);
  const Run run = workspace.gate();
  CHECK(run.code == 2);
  CHECK_THAT(run.result().at("error"), Has(cause));
}

TEST_CASE("The cache notices every input that changes", "[builds]") {
  const Workspace workspace;
  const auto gate = [&](const std::string& more = "") {
    const Run run = workspace.gate("--engine sequential -I first -I 'second $# dir' " + more);
    return std::pair(run.code, run.result().at("adapter").at("from_cache").get<bool>());
  };
  constexpr std::pair built_right{0, false};
  constexpr std::pair built_wrong{1, false};
  workspace.write_adapter(library_add, "#include <lib.hpp>");
  workspace.write("second $# dir/lib.hpp", "#include \"detail/add.hpp\"\r\n");
  workspace.write("second $# dir/detail/add.hpp",
                  "#ifndef BIAS\n#define BIAS 0\n#endif\n" + lib_add("v + BIAS"));
  CHECK(gate() == built_right);
  CHECK(gate() == std::pair{0, true});

  SECTION("a nested header") {
    workspace.write("second $# dir/detail/add.hpp", lib_add("v + 1"));
    CHECK(gate() == built_wrong);
  }
  SECTION("a new header that hides the old") {
    workspace.write("first/lib.hpp", lib_add("v + 1"));
    CHECK(gate() == built_wrong);
  }
  SECTION("a definition, and flags come last") {
    CHECK(gate("-D BIAS=1") == built_wrong);
    CHECK(gate("-DBIAS=1 --flags -UBIAS") == built_right);
  }
  SECTION("a header of another source") {
    workspace.write("first/lib.hpp", "int lib_add(int*, int);");
    workspace.write("more; source.cpp", "#include \"body.inc\"");
    workspace.write("body.inc", lib_add("v", ""));
    CHECK(gate("--source 'more; source.cpp'") == built_right);
    workspace.write("body.inc", lib_add("v + 1", ""));
    CHECK(gate("--source 'more; source.cpp'") == built_wrong);
  }
}

TEST_CASE("Real libraries get their verdicts", "[examples]") {
  const auto [file, options, code] = GENERATE(table<std::string, std::string, int>({
      {"boost-atomic.cpp", "--flags -lboost_atomic", 0},
      {"concurrency-kit.cpp", "", 0},
      {"kokkos.cpp", "-I /usr/include/trilinos --flags -ltrilinos_kokkoscore", 1},
      {"two-guards.cpp", "", 1},
      {"user-types.cpp", "", 0},
      {"fmin.cpp", "", 0},
  }));
  const Run run = Workspace().verify("--case 4 --time 500ms --json - --adapter " +
                                     in_source("examples/" + file) + " " + options);
  CAPTURE(file, run.err);
  REQUIRE(run.code == code);
  if (code == 1) {
    CHECK_THAT(run.ids().at(0), Has("not-atomic:add"));
  }
}

}  // namespace atomverify::testing
