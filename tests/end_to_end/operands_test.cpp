#include <fmt/format.h>

#include <set>
#include <sstream>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

using Lines = std::set<int>;

std::filesystem::path search_sample(const std::string& name) {
  return source_folder / "tests/search" / name;
}

std::string on_sample(const std::string& name, const std::string& more) {
  return join_words({"--adapter", search_sample(name + ".cpp")}) + ' ' + more;
}

/// Exploration's first round, and no more.
constexpr const char* first_round = "--engine sequential,explore --time 1ms --patience 60s ";

Lines lines_with(const std::string& file, std::string_view text) {
  Lines lines;
  std::istringstream source(read_file(search_sample(file)));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.find(text) != std::string::npos) {
      lines.insert(number);
    }
  }
  return lines;
}

Lines blamed_lines(const Run& run) {
  Lines lines;
  const Json findings = run.result().at("findings");
  for (const Json& finding : findings) {
    for (const Json& entries : finding.at("shown_by")) {
      for (const Json& entry : entries) {
        lines.insert(entry.at("line").get<int>());
      }
    }
  }
  return lines;
}

/// Finds the faults, replays them, and passes the twin. Returns the run that found them.
Run check_with_twin(const std::string& sample, const std::string& options) {
  const Workspace workspace;
  Run run = workspace.verify(on_sample(sample, options + " --json -"));
  CAPTURE(sample, options, run.err);
  REQUIRE(run.code == 1);
  workspace.write("report.json", run.out);
  const Json replays = workspace.verify("replay report.json --json -").result().at("replays");
  CHECK(replays.size() == run.ids().size());
  for (const Json& replay : replays) {
    CHECK(replay.at("verdict") == "violation");
  }
  CHECK(workspace.verify(on_sample(sample, options + " -D FIXED")).code == 0);
  return run;
}

void check_listed_lines(const Json& result) {
  const Json files = result.at("evidence").at("explore").at("lines").at("files");
  REQUIRE(files.size() == 2);
  CHECK(files[0].at("never_ran").empty());
  CHECK(files[1].at("file") == search_sample("lines.hpp").string());
  CHECK(files[1].at("never_ran").get<Lines>() == lines_with("lines.hpp", "// never"));
  CHECK(files[1].at("partly_ran").get<Lines>() == lines_with("lines.hpp", "// partly"));
  CHECK(files[1].at("never_raced").get<Lines>() == lines_with("lines.hpp", "// alone"));
  CHECK(std::ranges::includes(files[1].at("raced").get<Lines>(),
                              lines_with("lines.hpp", "--traced")));
}

}  // namespace

TEST_CASE("Comparisons steer the operands, alone and into races", "[operands]") {
  const auto [options, id] = GENERATE(table<std::string, std::string>({
      {"--compiler g++", "wrong-result:add"},
      {"--compiler g++ --threads 1", "wrong-result:add"},
      {"--compiler g++ -D RACY", "not-atomic:add"},
      {"--compiler clang++ -D RACY", "not-atomic:add"},
      {"--backend cuda-emulated -D RACY", "not-atomic:add"},
  }));
  const Run run = Workspace().verify(
      on_sample("behind-comparisons", first_round + options + " --case 2 --json -"));
  CAPTURE(options, run.err);
  CHECK(run.ids() == std::vector{id});
  CHECK(blamed_lines(run) == lines_with("behind-comparisons.cpp", "ops.add"));
}

TEST_CASE("Relations are raced, and so is what only a race reaches", "[operands]") {
  const Run run = check_with_twin("relations", first_round);
  CHECK(blamed_lines(run) == lines_with("relations.cpp", "  ops."));
}

TEST_CASE("A sentinel and an absorbed addend are found, and replay", "[operands]") {
  CHECK(check_with_twin("sentinel", first_round).ids().at(0) == "hang:bit_xor");
  CHECK(check_with_twin("absorbed-addend", first_round).ids().at(0).starts_with("not-atomic:add"));
}

TEST_CASE("Another seed tries other operands", "[operands]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.store<unsigned long>([](auto* p, auto v) { std::atomic_ref{*p} = v; seen.insert(v); });",
      "#include <atomic>\n#include <cstdio>\n"
      "struct { [[gnu::no_sanitize_thread]] void insert(unsigned long v) {"
      " std::fprintf(log, \"%lx\\n\", v); std::fflush(log); }"
      " std::FILE* log = std::fopen(\"operands.txt\", \"w\"); } seen;");
  const auto operands_on = [&](int seed) {
    const Run run = workspace.verify(
        fmt::format("--adapter adapter.cpp --engine explore --time 1ms --seed {}", seed));
    REQUIRE(run.code == 0);
    return read_file(workspace.path("operands.txt"));
  };
  const std::string first = operands_on(1);
  CHECK(operands_on(1) == first);
  CHECK(operands_on(2) != first);
}

TEST_CASE("A pass lists the lines that never ran, or never in a race", "[operands]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  const Run run = workspace.verify(
      on_sample("lines", first_round + ("--flags -s --json report.json --compiler " + compiler)));
  CAPTURE(compiler, run.out, run.err);
  REQUIRE(run.code == 0);
  check_listed_lines(workspace.json("report.json").at("results").at(0));
  CHECK_THAT(run.out, Has("never ran: " + search_sample("lines.hpp").string() + ":13-15, 23-24\n"));
  CHECK_THAT(run.out, Has("never ran in a race: "));
}

TEST_CASE("Shards unite their lines", "[operands]") {
  const Workspace workspace;
  for (const int shard : {1, 2, 3}) {
    const std::string options = fmt::format("--shard {0}/3 --json {0}.json", shard);
    REQUIRE(workspace.verify(on_sample("lines", first_round + options)).code == 0);
  }
  check_listed_lines(workspace.verify("merge 1.json 2.json 3.json --json -").result());
}

TEST_CASE("A pass says so if it does not know which lines ran", "[operands]") {
  const std::string options = GENERATE(as<std::string>(), "--engine sequential",
                                       first_round + std::string("--flags -Wl,--strip-debug"));
  const Run run = Workspace().verify(on_sample("absorbed-addend", options + " -D FIXED"));
  CAPTURE(options, run.out, run.err);
  CHECK(run.code == 0);
  CHECK_THAT(run.out, Has("lines       not known: "));
}

#ifdef __x86_64__

TEST_CASE("Assembly with wrong constraints fails once it is inlined", "[call-sites]") {
  const Run run = check_with_twin("call-sites", "--engine sequential --compiler g++");
  CHECK(blamed_lines(run) == lines_with("call-sites.cpp", "  ops."));
  CHECK_THAT(run.out, Has("Other values that the caller held across the call have changed"));
  CHECK_THAT(run.out, Has("bit_or(literal 1048576)"));

  // To clang, all volatile assembly may touch memory, which mends the others.
  CHECK(check_with_twin("call-sites", "--engine sequential --compiler clang++").ids() ==
        std::vector<std::string>{"wrong-result:bit_or", "wrong-result:cas", "wrong-result:sub"});
}

TEST_CASE("Real threads race the literals and the rare paths of assembly", "[call-sites]") {
  const std::string path = GENERATE("-D LITERAL", "-D COMPARED");
  CHECK(check_with_twin("unlocked-assembly", path).ids() ==
        std::vector<std::string>{"not-atomic:sub"});
}

TEST_CASE("An operation that cannot be inlined is still tested", "[call-sites]") {
  const Workspace workspace;
  const std::string refuses_literals =
      "static int swap(int* p, int v) { int old = v;"
      " asm volatile(\"test %2, %2; xchg %0, %1\" : \"+r\"(old), \"+m\"(*p) : \"ir\"(v));"
      " return old; }";
  workspace.write_adapter("ops.exch<int>([](int* p, int v) { return swap(p, v); });",
                          refuses_literals);
  const Run without = workspace.verify("--adapter adapter.cpp --engine sequential --json -");
  CHECK(without.code == 0);
  CHECK(without.result().at("evidence").at("sequential").at("inlined") == 0);

  workspace.write_adapter("ops.exch<int>(swap);", refuses_literals);
  CHECK_THAT(workspace.verify("--adapter adapter.cpp --engine sequential").out,
             Has("takes a lambda"));
}

#endif

}  // namespace atomverify::testing
