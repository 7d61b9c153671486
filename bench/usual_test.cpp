// Hammers each operation and type of an adapter by itself. Prints `missed`, or `caught`, `hung` or
// `crashed` with the operation.

#include <fmt/format.h>

#include "campaign/subject_run.hpp"
#include "hammer.hpp"

namespace atomverify::bench {
namespace {

std::string verdict_on(const std::string& adapter) {
  const Request request{.engines = {Engine::sequential}};
  const Subject subject{
      adapter, AdapterOptions{.file = adapter, .directory = std::filesystem::current_path()}};
  const Result loaded =
      SubjectRun(request, {backend_named("omp"), subject}, [](std::string_view, const Result&) {
      }).carry_out([] {});
  if (loaded.error) {
    throw std::runtime_error(*loaded.error);
  }
  constexpr std::array words{"missed", "caught", "hung", "crashed"};
  for (EntryIndex index = 0; const Entry& entry : loaded.description.entries) {
    const HammerEnd end =
        hammer(loaded.module.path, backend_named("omp"), {index, index}, {.rounds = 10}).end;
    if (end != HammerEnd::missed) {
      return fmt::format("{}: {} on {}", words.at(static_cast<std::size_t>(end)),
                         name_of(entry.operation), name_of(entry.type));
    }
    ++index;
  }
  return words[0];
}

}  // namespace
}  // namespace atomverify::bench

int main(int argc, char** argv) try {
  if (argc != 2 || atomverify::usable_cores().size() < 2) {
    throw std::runtime_error("usage, on two cores or more: bench-usual-test ADAPTER");
  }
  std::puts(atomverify::bench::verdict_on(argv[1]).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
