// How soon the default gate finds a race, beside a loop that is told which two operations to hammer
// and checks their total, and beside ThreadSanitizer. All modules are built beforehand.

#include <cmath>
#include <fstream>
#include <limits>
#include <map>

#include "figures.hpp"
#include "hammer.hpp"
#include "system/subprocess.hpp"

namespace atomverify::bench {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

struct Fault {
  std::string name;
  Request request;
  Configuration configuration;
};

Configuration configuration_of(const std::string& file, Backend backend,
                               std::vector<std::string> definitions) {
  return {
      backend,
      {file, AdapterOptions{
                 .file = file, .definitions = std::move(definitions), .directory = source_folder}}};
}

/// The rows of the corpus that need two threads, and that a CPU can run.
std::vector<Fault> corpus_races() {
  std::vector<Fault> faults;
  std::map<std::string, std::string> row;
  std::ifstream manifest(source_folder / "tests/corpus/faults.txt");
  for (std::string key, value; manifest >> key && std::getline(manifest >> std::ws, value);) {
    row = key == "fault" ? decltype(row){} : row;
    row[key] = value;
    const bool emulated = row["backends"].find("cuda-emulated") != std::string::npos;
    if (key == "finding" && value.starts_with("not-atomic") &&
        (emulated || row["backends"] == "omp")) {
      const Case contract =
          row["options"] == "--case 1" ? Case::types_mixed : Case::operations_mixed;
      faults.push_back(
          {row["fault"],
           {.cases = {contract}},
           configuration_of("tests/corpus/wrong/" + row["fault"] + ".cpp",
                            emulated ? backend_named("cuda-emulated") : backend_named("omp"), {})});
    }
  }
  return faults;
}

struct Search {
  Result result;
  double seconds = never;
};

/// The clock starts once the module is loaded. The search ends at its first violation or warning.
Search search_for(const Request& request, const Configuration& configuration) {
  Search search;
  std::optional<Stopwatch> stopwatch;
  search.result = run_action(request, configuration, [&](std::string_view, const Result& so_far) {
    if (!stopwatch && !so_far.description.entries.empty()) {
      stopwatch.emplace();
    }
    if (stopwatch && (!so_far.witnesses.empty() || so_far.sighting || !so_far.races.empty())) {
      search.seconds = stopwatch->elapsed().count();
      throw Interrupted{};
    }
  });
  if (search.result.error) {
    throw std::runtime_error(*search.result.error);
  }
  return search;
}

/// The gate, the hammer and ThreadSanitizer.
using Times = std::array<std::vector<double>, 3>;

Times times_for(Fault fault, std::uint64_t seeds, Seconds hammer_limit,
                std::optional<std::array<EntryIndex, 2>> culprits = {}) {
  // It often misses, and then takes all of its time.
  constexpr std::uint64_t sanitizer_seeds = 3;
  // Fills the cache.
  search_for({.engines = {Engine::explore}, .time = Seconds(0.001)}, fault.configuration);
  Times times;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    fault.request.seed = seed;
    const Search gate = search_for(fault.request, fault.configuration);
    times[0].push_back(gate.seconds);

    if (!culprits) {
      const EntrySet entry_set = entries_in(gate.result.witnesses.at(0).scenario);
      culprits = {entry_set.front(), entry_set.back()};
    }
    const Hammering hammered = hammer(gate.result.module.path, fault.configuration.backend,
                                      *culprits, {.time = hammer_limit});
    times[1].push_back(hammered.end == HammerEnd::caught ? hammered.time.count() : never);

    if (seed <= sanitizer_seeds) {
      Request sanitized = fault.request;
      sanitized.engines = {Engine::tsan};
      times[2].push_back(search_for(sanitized, fault.configuration).seconds);
    }
  }
  return times;
}

std::string cell_of(const std::vector<double>& times) {
  const auto caught = std::ranges::count_if(times, [](double each) { return each != never; });
  const double middle = median(times);
  return fmt::format("{:>8} {:>2} of {:<2}",
                     middle == never ? "-" : fmt::format("{:.1f}", 1e3 * middle), caught,
                     times.size());
}

void print_times(const std::string& name, const Times& times) {
  const double ratio = median(times[0]) / median(times[1]);
  fmt::print("{:<21} {} {} {} {:>12}\n", name, cell_of(times[0]), cell_of(times[1]),
             cell_of(times[2]),
             std::isnormal(ratio) ? fmt::format("{:.1f}", ratio) : std::string("-"));
}

void print_heading(std::string_view first) {
  fmt::print("{:<21} {:>8} {:<8} {:>8} {:<8} {:>8} {:<8} {:>12}\n", first, "gate", " caught",
             "hammer", " caught", "tsan", " caught", "gate/hammer");
}

}  // namespace

void time_to_witness() {
  print_heading("fault");
  Times medians;
  for (const Fault& fault : corpus_races()) {
    const Times times = times_for(fault, 5, Seconds(1));
    print_times(fault.name, times);
    for (std::size_t i = 0; i < times.size(); ++i) {
      medians.at(i).push_back(median(times.at(i)));
    }
  }
  print_times("all faults", medians);
}

void rare_windows() {
  constexpr Seconds budget{10};
  print_heading("once in");
  // The hammer always calls add alone.
  for (const bool alone : {true, false}) {
    for (const int period : {10'000, 100'000, 1'000'000}) {
      Fault fault{fmt::format("{}, {}", fmt::group_digits(period), alone ? "alone" : "1 of 4 ops"),
                  {.time = budget},
                  configuration_of("bench/adapters/rare-window.cpp", backend_named("omp"),
                                   {fmt::format("PERIOD={}", period)})};
      fault.request.operations.assign(alone ? 1 : 0, "add");
      print_times(fault.name, times_for(fault, 10, budget, {{0, 0}}));
    }
  }
}

}  // namespace atomverify::bench
