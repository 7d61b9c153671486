#include <array>
#include <cstdio>

#include "figures.hpp"

namespace atomverify::bench {
namespace {

struct Figure {
  std::string_view name;
  void (*measure)();
  std::string_view title;
};

// Exploration loads its module into this process, where the symbols would hide a later module's.
constexpr std::array figures{
    Figure{"stress", stress_throughput, "Checked operations a second, beside a bare fetch_add."},
    Figure{"witness", time_to_witness,
           "Milliseconds from the start of the search to the first violation."},
    Figure{"rare", rare_windows, "The same, for a window that opens once in so many calls."},
    Figure{"run", whole_run, "A whole run on an eight-line adapter with a fault."},
    Figure{"storm", storm_check, "Checking a storm, beside std::sort of its calls."},
    Figure{"device", device_throughput, "Checked operations a second on a device."},
    Figure{"explore", exploration,
           "Exhausting three threads under weak memory, with and without their idle laps."}};

void measure(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (std::ranges::find(figures, name, &Figure::name) == figures.end()) {
      throw std::runtime_error(fmt::format("unknown figure '{}'; see bench/run", name));
    }
  }
  if (usable_cores().size() < 2) {
    throw std::runtime_error("the benchmarks need two cores");
  }
  for (const Figure& figure : figures) {
    if (names.empty() || std::ranges::find(names, figure.name) != names.end()) {
      fmt::print("{}: {}\n", figure.name, figure.title);
      figure.measure();
      fmt::print("\n");
    }
  }
}

}  // namespace
}  // namespace atomverify::bench

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  atomverify::bench::measure({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
