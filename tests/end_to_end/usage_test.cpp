#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {

TEST_CASE("Bad usage exits with 2, naming the cause and the choices", "[usage]") {
  const auto [arguments, cause, choice] = GENERATE(table<std::string, std::string, std::string>({
      {"--bakend omp", "unknown option '--bakend'", "--backend"},
      {"lisst", "unexpected 'lisst'", "replay"},
      {"--case 5", "unknown case '5'", "1, 2, 3, 4, all"},
      {"--case", "--case", "--help"},
      {"--backend omp,tbb", "unknown backend 'tbb'", "threads"},
      {"--ops add,nand", "unknown operation 'nand'", "bit_xor"},
      {"--types int", "unknown type 'int'", "i32"},
      {"--engine fuzz", "unknown engine 'fuzz'", "stress"},
      {"--subject nope", "unknown subject 'nope'", "lock-table"},
      {"--subject omp-atomic --backend threads", "runs on omp", "std-atomic-ref"},
      {"--ops bit_and --types f32", "nothing is left to test", "i32"},
      {"--time soon", "'soon'", "500ms"},
      {"--time nan", "'nan'", "500ms"},
      {"--time 0", "--time", "more than zero"},
      {"--threads 0", "'0'", "from 1 to"},
      {"--seed -1", "'-1'", "whole number"},
      {"--adapter missing.cpp", "missing.cpp", "No such file"},
      {"--adapter .", "the adapter", "not a regular file"},
      {"-I include", "-I", "needs --adapter"},
      {"--json missing/report.json", "missing/report.json", "No such file"},
      {"--json .", "cannot write", "Is a directory"},
      {"--memory shared", "--memory", "needs a device backend"},
      {"--backend cuda --memory texture", "unknown memory 'texture'", "managed"},
      {"--backend cuda --scope system --memory global", "cannot reach", "pinned"},
      {"--backend cuda --arch gfx90a", "--arch gfx90a", "--backend hip"},
      {"replay", "report", "required"},
  }));
  CAPTURE(arguments);
  const Run run = Workspace().verify(arguments);
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has(cause) && Has(choice));
  CHECK(run.out.empty());
}

TEST_CASE("An error is also a JSON report", "[usage]") {
  const Json report = Workspace().verify("--json - --backend tbb").json();
  CHECK(report.at("schema") == 1);
  CHECK(report.at("verdict") == "error");
  CHECK_THAT(report.at("error"), Has("tbb"));
}

TEST_CASE("Options work as people type them", "[usage]") {
  const Run run = Workspace().verify(
      "--backend OMP,Threads --ops 'Add, MIN,' --ops max --types=I32 --time '50 ms' --json -");
  REQUIRE(run.code == 0);
  CHECK(run.json().at("results").size() == 2);
  CHECK(run.result().at("entries").size() == 3);
}

TEST_CASE("Help explains the cases, and list the choices", "[usage]") {
  const Workspace workspace;
  const Run help = workspace.verify("--help");
  CHECK(help.code == 0);
  CHECK_THAT(help.out, Has("operations mixed   case 4       case 3") && Has("--adapter"));
  const Run list = workspace.verify("list");
  CHECK(list.code == 0);
  CHECK_THAT(list.out,
             Has("threads") && Has("exchange-float-add") && Has("dec_wrap") && Has("f64"));
}

TEST_CASE("A terminal gets progress, and colour unless NO_COLOR is set", "[usage]") {
  const Workspace workspace;
  const auto on_terminal = [&](const std::string& no_color) {
    return workspace
        .run_program({"TERM=xterm", "NO_COLOR=" + no_color, "script", "-qec",
                      shell_text({verify_path, "--engine", "sequential", "--ops", "add"}),
                      "/dev/null"})
        .out;
  };
  CHECK_THAT(on_terminal(""), Has("\romp: sequential") && Has("\x1b[32mPASS"));
  CHECK_THAT(on_terminal("1"), Has("PASS") && !Has("\x1b"));
  const Run piped = workspace.verify("--engine sequential --ops add");
  CHECK_THAT(piped.out, Has("one thread only") && !Has("\x1b"));
  CHECK(piped.err.empty());
}

TEST_CASE("A report is written whole or not at all", "[usage]") {
  const Workspace workspace;
  workspace.write("report.json", "before");
  CHECK(workspace.verify("--adapter report.json --json ./report.json").code == 2);
  CHECK(read_file(workspace.path("report.json")) == "before");
  const Run run = workspace.verify("--engine sequential --backend omp,threads --json report.json",
                                   "prlimit --fsize=49152");
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("cannot write report.json"));
  CHECK(workspace.json("report.json").at("complete") == false);
  CHECK(std::distance(std::filesystem::directory_iterator(workspace.path()), {}) == 1);
}

TEST_CASE("A report that was meant as an input outlasts the slip", "[usage]") {
  const Workspace workspace;
  workspace.write("a.json", "mine");
  const std::string slip =
      GENERATE("replay --json a.json", "diff --json a.json b.json", "MERGE --json=a.json");
  CHECK(workspace.verify(slip).code == 2);
  CHECK(read_file(workspace.path("a.json")) == "mine");
}

TEST_CASE("A stream gets no shard's number", "[usage]") {
  const Run run = Workspace().verify("--engine sequential --ops add --shard auto --json /dev/fd/2",
                                     "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2");
  CHECK(run.code == 0);
  CHECK_THAT(run.err, Has("\"schema\""));
}

}  // namespace atomverify::testing
