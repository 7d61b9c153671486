// Killed processes and full disks leave no half-written report, no stray process, and no pass.

#include <csignal>

#include "generators/rng.hpp"
#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

namespace fs = std::filesystem;

const std::string with_reports = "--adapter adapter.cpp --json r.json --junit r.xml --html r.html ";

/// Everything that a run starts works in the workspace's folder.
std::vector<pid_t> processes_in(const Workspace& workspace) {
  std::vector<pid_t> processes;
  const fs::path folder = fs::canonical(workspace.path());
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::error_code gone;
    const pid_t process = std::atoi(entry.path().filename().c_str());
    if (process > 0 && fs::read_symlink(entry.path() / "cwd", gone) == folder) {
      processes.push_back(process);
    }
  }
  return processes;
}

pid_t id_told_in(const Workspace& workspace) {
  REQUIRE(eventually([&] { return fs::exists(workspace.path("pid")); }));
  return std::stoi(read_file(workspace.path("pid")));
}

void check_reports_are_whole(const Workspace& workspace) {
  for (const auto& [name, ending] :
       {std::pair{"r.json", "\n}\n"}, {"r.xml", "</testsuites>\n"}, {"r.html", "</html>\n"}}) {
    INFO(name);
    CHECK((!fs::exists(workspace.path(name)) || read_file(workspace.path(name)).ends_with(ending)));
  }
}

std::string saved_verdict(const Workspace& workspace) {
  const std::string text = read_file(workspace.path("r.json"));
  return text.empty() ? "" : Json::parse(text).at("verdict");
}

}  // namespace

TEST_CASE("A kill at a random moment leaves whole reports, no process and no pass", "[kill]") {
  const bool kills_parent = GENERATE(true, false);
  Rng rng(1);
  for (int round = 0; round < 10; ++round) {
    const Workspace workspace;
    workspace.write_adapter(correct_add);
    const auto run = workspace.start(
        with_reports + "--time 10m --engine " + (round % 2 == 0 ? "all" : "sequential,stress"),
        telling_its_id);
    const pid_t parent = id_told_in(workspace);
    const std::chrono::milliseconds moment(rng.below(700));
    CAPTURE(kills_parent, moment.count());
    std::this_thread::sleep_for(moment);
    // A child may have finished its job when its turn comes, so this goes on until the run ends.
    REQUIRE(eventually([&] {
      const std::vector<pid_t> processes = processes_in(workspace);
      for (const pid_t process : processes) {
        if ((process == parent) == kills_parent) {
          kill(process, SIGKILL);
        }
      }
      return processes.empty();
    }));
    CHECK(workspace.finish(*run).code == (kills_parent ? -SIGKILL : 2));
    check_reports_are_whole(workspace);
    CHECK(saved_verdict(workspace) != "pass");
  }
}

TEST_CASE("A killed worker is an error, whatever its job", "[kill]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add, R"(#include <csignal>
    #include <cstdio>
    #include <cstdlib>
    ATOMVERIFY_SETUP {
      std::FILE* marks = std::fopen("marks", "a");
      std::fputc('.', marks);
      const long number = std::ftell(marks);
      std::fclose(marks);
      if (number == std::atol(std::getenv("VICTIM"))) std::raise(SIGKILL);
    })");
  for (std::size_t victim = 1;; ++victim) {
    fs::remove(workspace.path("marks"));
    const Run run = workspace.verify(with_reports + "--time 20ms --patience 1s --engine all",
                                     "env VICTIM=" + std::to_string(victim));
    if (read_file(workspace.path("marks")).size() < victim) {
      CHECK(victim > 6);
      break;
    }
    CAPTURE(victim);
    CHECK(run.code == 2);
    CHECK(saved_verdict(workspace) == "error");
  }
}

TEST_CASE("A killed run takes its compiler's children along, and an older pass", "[kill]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add);
  workspace.write("r.json", R"({"schema": 1, "verdict": "pass"})");
  workspace.write("compiler", "#!/bin/sh\nsleep 1000 &\ntouch started\nwait\n");
  fs::permissions(workspace.path("compiler"), fs::perms::owner_all);
  const auto run = workspace.start(with_reports + "--compiler ./compiler", telling_its_id);
  REQUIRE(eventually([&] { return fs::exists(workspace.path("started")); }));
  REQUIRE(processes_in(workspace).size() > 2);
  kill(id_told_in(workspace), SIGKILL);
  CHECK(eventually([&] { return processes_in(workspace).empty(); }));
  CHECK(saved_verdict(workspace) == "inconclusive");
}

TEST_CASE("However little can be written, a pass has done all its work", "[kill]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add);
  int code = 2;
  // The cache is shared, so the last run also shows that the others have not spoilt it.
  for (std::size_t limit = 1024; code == 2 && limit < 1 << 22; limit += limit / 2) {
    CAPTURE(limit);
    code = workspace
               .verify(with_reports + "--engine sequential,explore --time 20ms",
                       "prlimit --fsize=" + std::to_string(limit))
               .code;
    check_reports_are_whole(workspace);
    // A killed compiler may still be on its way out.
    CHECK(eventually([&] { return processes_in(workspace).empty(); }));
    CHECK((limit > 1024 || code == 2));
  }
  CHECK(code == 0);
  CHECK(fs::exists(workspace.path("r.html")));
}

TEST_CASE("A full disk in the instrumented build alone is no gap", "[kill]") {
  const Workspace workspace;
  workspace.write_adapter(correct_add);
  workspace.write("compiler", R"(#!/bin/sh
    case "$*" in *sanitize*) echo "as: No space left on device" >&2; exit 1 ;; esac
    exec c++ "$@")");
  fs::permissions(workspace.path("compiler"), fs::perms::owner_all);
  const Run run = workspace.gate("--compiler ./compiler");
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("No space left"));
}

TEST_CASE("A full standard output is an error", "[kill]") {
  const std::string arguments = GENERATE("list", "--help", "--engine sequential --ops add");
  const Run run = Workspace().verify(arguments, R"(sh -c 'exec "$@" > /dev/full' sh)");
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("standard output"));
}

TEST_CASE("A report to /dev/stderr adds to a log", "[kill]") {
  const Workspace workspace;
  workspace.write("log", "earlier\n");
  CHECK(workspace
            .verify("--engine sequential --ops add --json /dev/stderr",
                    R"(sh -c 'exec "$@" 2>> log' sh)")
            .code == 0);
  CHECK(read_file(workspace.path("log")).starts_with("earlier\n{"));
}

}  // namespace atomverify::testing
