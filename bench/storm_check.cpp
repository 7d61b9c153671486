// The time and memory that checking a storm takes, beside std::sort on the same records.

#include <fmt/format.h>
#include <malloc.h>

#include <fstream>

#include "engines/plan.hpp"
#include "median.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"
#include "support/scenarios.hpp"
#include "support/serial_storm.hpp"

namespace atomverify::testing {
namespace {

constexpr int repeats = 3;

double status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) {
      status >> kibibytes;
    }
  }
  return 1024 * kibibytes;
}

struct Cost {
  double check_seconds;
  double sort_seconds;
  double bytes_per_call;
};

double time_sort(const Storm& storm, const StormOutcome& outcome) {
  struct Record {
    std::uint64_t seen, operand, call;
  };
  std::vector<Record> records;
  records.reserve(storm.calls.size());
  for (const Call& call : storm.calls) {
    records.push_back({outcome.replies[records.size()].value, call.a, records.size()});
  }
  const Stopwatch stopwatch;
  std::sort(records.begin(), records.end(),
            [](const Record& a, const Record& b) { return a.seen < b.seen; });
  return stopwatch.elapsed().count();
}

/// Unsigned 64-bit values, which stay well defined in a storm of any size.
Cost measure(const Cast& cast, std::size_t lanes) {
  Dice dice(1);
  const Storm storm = draw_storm({entry(add, u64), entry(exch, u64)}, cast, {lanes, 10}, dice);
  const StormOutcome outcome = run_serially(storm, 1);
  std::vector<double> checks, sorts, bytes;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    malloc_trim(0);
    // Resets the peak; see proc(5).
    std::ofstream("/proc/self/clear_refs") << 5;
    const double before = status_bytes("VmRSS:");
    const Stopwatch stopwatch;
    if (find_breach(storm, outcome)) {
      throw std::logic_error("the check refused a serial history");
    }
    checks.push_back(stopwatch.elapsed().count());
    bytes.push_back((status_bytes("VmHWM:") - before) / static_cast<double>(storm.calls.size()));
    sorts.push_back(time_sort(storm, outcome));
  }
  return {median(checks), median(sorts), median(bytes)};
}

void compare(const char* name, const Cast& cast) {
  const Cost small = measure(cast, 100'000);
  const Cost large = measure(cast, 1'000'000);
  fmt::print("{:<13} {:>7.2f} {:>11.2f} {:>6.2f} {:>11.0f} {:>14.1f}\n", name, large.check_seconds,
             large.sort_seconds, large.check_seconds / large.sort_seconds, large.bytes_per_call,
             large.check_seconds / small.check_seconds);
}

}  // namespace
}  // namespace atomverify::testing

int main() try {
  std::puts("10 M calls    check s std::sort s  ratio  bytes/call  time, 10 M/1 M");
  atomverify::testing::compare("add", {0});
  atomverify::testing::compare("add and exch", {0, 1});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
