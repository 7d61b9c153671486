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
  Command command{"/usr/bin/env", "ATOMVERIFY_CACHE=" + (scratch_.path() / "the cache").string()};
  for (const Command& part :
       {split_words(wrapper), Command{verify_path, "--seed", "1"}, split_words(arguments)}) {
    command.insert(command.end(), part.begin(), part.end());
  }
  return std::make_unique<Subprocess>(
      Launch{.command = command, .log = scratch_.path() / "errors", .directory = folder_});
}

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
