// What goes into a module: the cache must notice each input, and so must a merge of shards.
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// A way for the number N to reach an adapter whose add is right if `bias()` is 0.
struct Route {
  std::string name;
  /// The adapter's text before its listing.
  std::string preamble;
  /// A shell script, which is run with N=0 and then with N=1.
  std::string script;
  std::string options;
  std::string wrapper;
};

constexpr const char* bias_elsewhere = "extern \"C\" int bias();";
constexpr const char* bias_in_data =
    "extern \"C\" const char number; int bias() { return number - '0'; }";
constexpr const char* bias_in_macro = "int bias() { return BIAS; }";
constexpr const char* bias_in_header = "#include \"lib.h\"\nint bias() { return BIAS; }";

const std::vector<Route> routes{
    {"an assembly source", bias_in_data,
     R"(printf '.data\n.globl number\nnumber: .ascii "%s"\n' $N > number.s)", "--source number.s"},
    {"a file that an assembly source includes", bias_in_data,
     R"(printf '.data\n.globl number\nnumber: .include "n.inc"\n' > number.S; echo ".ascii \"$N\"" > n.inc)",
     "--source number.S"},
    {"a file that inline assembly embeds",
     R"(asm(".pushsection .data; .globl number; number: .inc" "bin \"n.txt\"; .popsection");)" +
         std::string(bias_in_data),
     "echo $N > n.txt"},
    {"a Fortran source", bias_elsewhere,
     R"(printf 'integer function bias() bind(c)\nbias = %s\nend\n' $N > bias.f90)",
     "--source bias.f90"},
    {"a Fortran include", bias_elsewhere,
     R"(printf 'integer function bias() bind(c)\ninclude "n.inc"\nend\n' > bias.f90; echo "bias = $N" > n.inc)",
     "--source bias.f90"},
    {"a Fortran module", bias_elsewhere,
     R"(printf 'integer function bias() bind(c)\nuse numbers\nbias = n\nend\n' > bias.f90
        printf 'module numbers\ninteger, parameter :: n = %s\nend\n' $N > n.f90; gfortran -c n.f90)",
     "--source bias.f90"},
    {"a member of a thin archive", bias_elsewhere,
     R"(echo "int bias() { return $N; }" > m.c; cc -fPIC -c m.c; [ -f thin.a ] || ar rcT thin.a m.o)",
     "--flags thin.a"},
    {"a shared library that hides an archive", bias_elsewhere,
     R"(echo "int bias() { return $N; }" > m.c; cc -fPIC -c m.c
        if [ $N = 0 ]; then ar rc libm2.a m.o; else cc -shared m.o -o libm2.so; fi)",
     "--flags '-L. -lm2'"},
    {"a source among the flags", bias_elsewhere,
     R"(echo "extern \"C\" int bias() { return $N; }" > more.cpp)", "--flags more.cpp"},
    {"a system header under -MMD", bias_in_header,
     R"(mkdir -p system; echo "#define BIAS $N" > system/lib.h)", "--flags '-MMD -isystem system'"},
    {"a new header beside its includer", bias_in_header,
     R"(mkdir -p a/deep b; echo '#include "deep/outer.h"' > a/lib.h; echo '#include "n.h"' > a/deep/outer.h
        if [ $N = 0 ]; then cd b; else cd a/deep; fi; echo "#define BIAS $N" > n.h)",
     "-I a -I b"},
    {"a header that __has_include finds",
     "int bias() { return\n#if __has_include(\"new.h\")\n1 +\n#endif\n0; }",
     "[ $N = 0 ] || touch new.h"},
    {"a new header on CPATH", bias_in_header, R"(mkdir -p 0 1; echo "#define BIAS $N" > $N/lib.h)",
     "", "CPATH=1:0"},
    {"a new header under ccache", bias_in_header,
     R"(mkdir -p 0 1; echo "#define BIAS $N" > $N/lib.h; touch -d yesterday $N/lib.h adapter.cpp)",
     "-I 1 -I 0", "CCACHE_DIR=ccache 'CXX=ccache c++'"},
    {"a nested response file", "int bias() { return char(-1) < 0; }",
     R"(echo @inner > outer; if [ $N = 0 ]; then echo -funsigned-char; else echo -fsigned-char; fi > inner)",
     "--flags @outer"},
    {"a precompiled header of g++", bias_in_macro,
     R"(echo "#define BIAS $N" > n.h; g++ -std=c++20 -O2 -g1 -fPIC -fopenmp -x c++-header n.h; echo > n.h)",
     "--compiler g++ --flags '-include n.h'"},
    {"a precompiled header of clang", bias_in_macro,
     R"(echo "#define BIAS $N" > n.h; clang++ -std=c++20 -O2 -g1 -fPIC -pthread -x c++-header n.h -o n.pch)",
     "--compiler clang++ --backend threads --flags '-include-pch n.pch'"},
    // The preprocessed text is the same, and so are the words that verify passes.
    {"the compiler behind a launcher",
     "enum Small { only }; int bias() { return sizeof(Small) == 1; }",
     R"(printf '#!/bin/sh\nexec g++ "$@" %s\n' $([ $N = 0 ] || echo -fshort-enums) > real; chmod +x real)",
     "", "'CXX=env ./real'"},
};

void run_script(const Workspace& workspace, const std::string& script) {
  REQUIRE(workspace.run_program({"sh", "-ec", script}).code == 0);
}

void lay_out(const Workspace& workspace, const Route& route) {
  workspace.write_adapter(
      "ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v + bias(), 0); });",
      route.preamble);
  run_script(workspace, "N=0\n" + route.script);
}

Run sequential_gate(const Workspace& workspace, const Route& route) {
  return workspace.verify("--engine sequential --json - --adapter " +
                              join_words({workspace.path("adapter.cpp")}) + " " + route.options,
                          route.wrapper);
}

}  // namespace

TEST_CASE("No input leaves a stale module, and each is in the digest of sources", "[cache]") {
  const Route route = GENERATE(from_range(routes));
  CAPTURE(route.name);
  const Workspace workspace;
  lay_out(workspace, route);
  const Run before = sequential_gate(workspace, route);
  CAPTURE(before.err);
  REQUIRE(before.code == 0);

  run_script(workspace, "N=1\n" + route.script);
  const Run after = sequential_gate(workspace, route);
  CAPTURE(after.err);
  REQUIRE(after.code == 1);
  CHECK(after.result().at("adapter").at("from_cache") == false);
  CHECK(after.result().at("sources") != before.result().at("sources"));
}

TEST_CASE("Checkouts at different paths have the same sources", "[cache]") {
  const std::string name = GENERATE(
      "an assembly source", "a Fortran source", "a member of a thin archive",
      "a shared library that hides an archive", "a new header beside its includer", "the time");
  const Route route = name == "the time"
                          ? Route{name, "int bias() { return !*__TIME__; }", "sleep 1"}
                          : *std::ranges::find(routes, name, &Route::name);
  CAPTURE(route.name);
  const auto sources = [&] {
    const Workspace workspace;
    lay_out(workspace, route);
    return sequential_gate(workspace, route).result().at("sources");
  };
  CHECK(sources() == sources());
}

TEST_CASE("The sources of an OpenCL adapter include its headers", "[opencl]") {
  const Workspace workspace;
  workspace.write("adapter.cl",
                  "#include <atomverify/adapter.clh>\n#include <lib.h>\n"
                  "ATOMVERIFY_ADAPTER(ops) { ATOMVERIFY_OLD(ops, add, int, atomic_add(p, v)); }\n");
  const auto sources = [&](const std::string& header) {
    workspace.write("my lib/lib.h", header);
    return workspace
        .verify("--adapter adapter.cl --backend opencl -I 'my lib' --json -",
                "OCL_ICD_VENDORS=/nonexistent")
        .result()
        .at("sources");
  };
  CHECK(sources("// One") != sources("// Two"));
}

TEST_CASE("Libraries among the flags do not keep clang from the cache", "[cache]") {
  const Workspace workspace;
  const Route route{"", bias_in_macro, "",
                    "-D BIAS=0 --compiler clang++ --flags '-Werror -lm -L.'"};
  lay_out(workspace, route);
  CHECK(sequential_gate(workspace, route).code == 0);
  CHECK(sequential_gate(workspace, route).result().at("adapter").at("from_cache") == true);
}

TEST_CASE("A module gets its compiler's newer runtime", "[cache]") {
  const Workspace workspace;
  // A copy of libstdc++ stands for a newer one, in a folder that only the compiler knows.
  const Route route{"", R"(#include <dlfcn.h>
      #include <filesystem>
      int bias() {
        static const int wrong = [] {
          Dl_info found;
          dladdr(dlsym(RTLD_DEFAULT, "_ZSt9terminatev"), &found);
          return std::filesystem::canonical(found.dli_fname).parent_path().filename() != "newer";
        }();
        return wrong;
      })",
                    R"(
      mkdir newer; cp -L $(g++ -print-file-name=libstdc++.so) newer/libstdc++.so.6
      ln -s libstdc++.so.6 newer/libstdc++.so
      printf '#!/bin/sh\nexec g++ -B "%s/newer/" "$@"\n' "$PWD" > compiler; chmod +x compiler)",
                    "--compiler ./compiler"};
  lay_out(workspace, route);
  const Run run = sequential_gate(workspace, route);
  CAPTURE(run.err);
  CHECK(run.code == 0);
}

TEST_CASE("A user's definition takes the place of ours", "[cache]") {
  const Workspace workspace;
  const Route route{"", "int bias() { return __gfx90a__ - 2; }", "",
                    "--backend hip-emulated -D __gfx90a__=2 --flags -Werror"};
  lay_out(workspace, route);
  CHECK(sequential_gate(workspace, route).code == 0);
}

TEST_CASE("A module must have our interface, and the twin of its own build", "[cache]") {
  const Workspace workspace;
  const auto built_in = std::filesystem::path(verify_path).parent_path() / "../lib/atomverify/omp";
  const auto gate = [&] {
    return workspace.verify("--module m.so --engine explore --ops add --types i32 --time 100ms");
  };
  workspace.write("m.so", read_file(built_in / "plain.so"));
  workspace.write("m.instrumented.so", read_file(built_in / "plain.instrumented.so"));
  CHECK(gate().code == 1);

  workspace.write("m.instrumented.so", read_file(built_in / "omp-atomic.instrumented.so"));
  const Run mixed = gate();
  CHECK(mixed.code == 2);
  CHECK_THAT(mixed.err, Has("m.instrumented.so is not from the same build as m.so"));

  run_script(workspace,
             "rm m.*; echo 'void* atomverify_host_module[3];' > old.c; cc -shared old.c -o m.so");
  const Run old = gate();
  CHECK(old.code == 2);
  CHECK_THAT(old.err, Has("version 1 of the module interface") && Has("build it again"));
}

TEST_CASE("A cache in the user's own folder removes only what it left there", "[cache]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add);
  run_script(workspace, "touch -d '2 days ago' scratch-notes atomverify-scratch-AbCdEf");
  CHECK(workspace.verify("--adapter adapter.cpp --engine sequential", "ATOMVERIFY_CACHE=.").code ==
        0);
  CHECK(std::filesystem::exists(workspace.path("scratch-notes")));
  CHECK_FALSE(std::filesystem::exists(workspace.path("atomverify-scratch-AbCdEf")));
}

}  // namespace atomverify::testing
