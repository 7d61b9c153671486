// The time of `verify --adapter`, beside that of compiling the adapter once.

#include "adapter/commands.hpp"
#include "figures.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify::bench {
namespace {

double seconds_to_run(const Command& command, Verdict expected) {
  const Stopwatch stopwatch;
  Subprocess process({.command = command});
  while (process.read(std::chrono::milliseconds(100))) {
  }
  if (process.status().signal != 0 || process.status().code != static_cast<int>(expected)) {
    throw std::runtime_error(shell_text(command) + " ended with " + process.status().describe());
  }
  return stopwatch.elapsed().count();
}

}  // namespace

void whole_run() {
  const std::string adapter = source_folder / "bench/adapters/eight-lines.cpp";
  std::vector<double> compiled, cold, cached;
  for (int repeat = 0; repeat < 9; ++repeat) {
    const ScratchFolder scratch(std::filesystem::temp_directory_path());
    const Command verify{"/usr/bin/env", "ATOMVERIFY_CACHE=" + scratch.path().string(),
                         library_folder() / "../../bin/verify", "--adapter", adapter};
    // As verify builds an adapter that has no assembly.
    const AdapterOptions options{.file = adapter, .definitions = {"ATOMVERIFY_NO_CALL_SITES"}};
    compiled.push_back(seconds_to_run(Commands(options, {backend_named("omp")})
                                          .link({adapter}, {"-o", scratch.path() / "module.so"}),
                                      Verdict::pass));
    cold.push_back(seconds_to_run(verify, Verdict::violation));
    cached.push_back(seconds_to_run(verify, Verdict::violation));
  }
  fmt::print("cache   run s  compile s  ratio\n");
  for (const auto& [name, runs] : {std::pair{"cold", cold}, {"warm", cached}}) {
    fmt::print("{:<5} {:>7.2f} {:>10.2f} {:>6.2f}\n", name, median(runs), median(compiled),
               median(runs) / median(compiled));
  }
}

}  // namespace atomverify::bench
