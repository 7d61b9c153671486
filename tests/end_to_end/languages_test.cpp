// Libraries in C and Fortran, and what a failed build says.
#include "adapter/build_error.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
TEST_CASE("Exploration sees into C and Fortran sources", "[languages]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const auto [library, extension, id] = GENERATE(table<std::string, std::string, std::string>(
      {{"counter", ".c", "not-atomic:add+max"}, {"tally", ".f90", "not-atomic:add+exch"}}));
  const std::string stem = source_folder / "examples/c-and-fortran" / library;
  const std::string options =
      join_words({"--adapter", stem + "-adapter.cpp", "--source", stem + extension, "--compiler",
                  compiler, "--engine", "explore", "--time", "1ms", "--json", "-"});
  const Workspace workspace;
  const Run mixed = workspace.verify(options);
  CAPTURE(options, mixed.err);
  REQUIRE(mixed.code == 1);
  CHECK(mixed.ids() == std::vector{id});
  CHECK_THAT(mixed.result().at("findings").dump(), Has(library + extension + ":"));

  const Run apart = workspace.verify(options + " --case 2");
  CHECK(apart.code == 0);
  CHECK(apart.result().at("not_covered").empty());
}

TEST_CASE("A .c source serves an adapter that declares it as C++", "[languages]") {
  const Workspace workspace;
  workspace.write("lib.c", "int lib_add(int* p, int v) { return __atomic_fetch_add(p, v, 0); }");
  workspace.write_adapter(library_add, "int lib_add(int*, int);");
  CHECK(workspace.gate("--engine sequential --source lib.c").code == 0);
}

TEST_CASE("A failed build lists the missing names, with the remedy", "[languages]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  const auto complaint = [&](const std::string& preamble) {
    workspace.write_adapter("ops.add<int>([](int* p, int v) { return one(p, v) + two(p); });",
                            preamble);
    const Run run = workspace.gate("--engine sequential --compiler " + compiler);
    CHECK(run.code == 2);
    return run.err;
  };
  CHECK_THAT(complaint(""), Has("Not declared: one, two\n"));
  CHECK_THAT(complaint("#include <lib/gone.h>"),
             Has("Header not found: lib/gone.h\n") && Has("-I"));
  CHECK_THAT(
      complaint("int one(int*, int); int two(int*);"),
      Has("Not defined: one(int*, int), two(int*)\n") && Has("--source") && Has("extern \"C\""));
}

TEST_CASE("The missing names are read from nvcc and other linkers too", "[languages]") {
  using Names = std::vector<std::string>;
  CHECK(undeclared_names("a.cu(3): error: identifier \"one\" is undefined\n"
                         "a.cu(4): error: namespace \"lib\" has no member \"two\"\n") ==
        Names{"one", "two"});
  CHECK(undefined_symbols("ld.lld: error: undefined symbol: one(int*)\n"
                          "nvlink error   : Undefined reference to 'two' in 'a.o'\n"
                          "a.o: error: undefined reference to 'one(int*)'\n") ==
        Names{"one(int*)", "two"});
}

TEST_CASE("A library that is not position-independent gets the remedy", "[languages]") {
  const Workspace workspace;
  workspace.write("lib.c", "int calls; int lib_add(int* p, int v) { ++calls; return *p += v; }");
  REQUIRE(workspace.run_program({"sh", "-c", "cc -fno-pic -c lib.c && ar rc lib.a lib.o"}).code ==
          0);
  workspace.write_adapter(library_add, "extern \"C\" int lib_add(int*, int);");
  const Run run = workspace.gate("--engine sequential --source lib.a");
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("Not position-independent: lib.a(lib.o)\n") &&
                          Has("CMAKE_POSITION_INDEPENDENT_CODE"));
}

}  // namespace atomverify::testing
