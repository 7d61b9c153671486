#include "support/running.hpp"

#include <sched.h>

namespace atomverify::testing {

std::vector<std::string> Run::ids() const {
  std::vector<std::string> ids;
  const Json findings = result().at("findings");
  for (const Json& finding : findings) {
    ids.push_back(finding.at("id"));
  }
  std::ranges::sort(ids);
  return ids;
}

std::set<std::string> Run::id_set() const {
  const std::vector<std::string> all = ids();
  return {all.begin(), all.end()};
}

Json Run::finding(const std::string& id) const {
  const Json findings = result().at("findings");
  for (const Json& each : findings) {
    if (each.at("id") == id) {
      return each;
    }
  }
  throw std::out_of_range("no finding " + id);
}

std::size_t occurrences(const std::string& text, const std::string& piece) {
  std::size_t count = 0;
  for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) {
    ++count;
  }
  return count;
}

std::string on_one_core() { return "taskset -c " + std::to_string(sched_getcpu()); }

Workspace::Workspace()
    : scratch_(std::filesystem::temp_directory_path()), folder_(scratch_.path() / "my project") {
  std::filesystem::create_directory(folder_);
}

void Workspace::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories(path(name).parent_path());
  write_whole(path(name), text);
}

void Workspace::write_adapter(const std::string& listing, const std::string& preamble) const {
  write("adapter.cpp", "#include <atomverify/adapter.hpp>\n" + preamble +
                           "\nATOMVERIFY_ADAPTER(ops) { " + listing + " }\n");
}

std::unique_ptr<Subprocess> Workspace::start(const std::string& arguments,
                                             const std::string& wrapper) const {
  Command command;
  for (const Command& part :
       {split_words(wrapper), Command{verify_path, "--seed", "1"}, split_words(arguments)}) {
    command.insert(command.end(), part.begin(), part.end());
  }
  return start_program(command);
}

std::unique_ptr<Subprocess> Workspace::start_program(const Command& command) const {
  // On GitHub, `verify` would announce each of the tests' faults.
  Command whole{"/usr/bin/env", "-u", "GITHUB_ACTIONS",
                "ATOMVERIFY_CACHE=" + (scratch_.path() / "the cache").string()};
  whole.insert(whole.end(), command.begin(), command.end());
  return std::make_unique<Subprocess>(
      Launch{.command = whole, .log = scratch_.path() / "errors", .directory = folder_});
}

Run Workspace::run_program(const Command& command) const { return finish(*start_program(command)); }

Run Workspace::finish(Subprocess& process) const {
  Run run;
  while (const auto output = process.read(std::chrono::milliseconds(100))) {
    run.out += *output;
  }
  run.code = process.status().signal != 0 ? -process.status().signal : process.status().code;
  run.err = read_file(scratch_.path() / "errors");
  return run;
}

Run Workspace::verify(const std::string& arguments, const std::string& wrapper) const {
  return finish(*start(arguments, wrapper));
}

Run Workspace::gate(const std::string& arguments) const {
  return verify("--adapter adapter.cpp --time 200ms --json - " + arguments);
}

}  // namespace atomverify::testing
