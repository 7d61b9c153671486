// The time and memory that checking a storm takes, beside std::sort on the same records.

#include <malloc.h>

#include <fstream>

#include "figures.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"
#include "support/scenarios.hpp"
#include "support/serial_storm.hpp"

namespace atomverify::bench {
namespace {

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
Cost cost_of(const EntrySet& entry_set, StormShape shape) {
  using namespace testing;
  Rng rng(1);
  const Storm storm = draw_storm({entry(add, u64), entry(exch, u64)}, entry_set, shape, rng);
  const StormOutcome outcome = run_serially(storm, 1);
  std::vector<double> checks, sorts, bytes;
  for (int repeat = 0; repeat < 5; ++repeat) {
    malloc_trim(0);
    // Resets the peak; see proc(5).
    std::ofstream("/proc/self/clear_refs") << 5;
    const double before = status_bytes("VmRSS:");
    const Stopwatch stopwatch;
    if (check_storm(storm, outcome)) {
      throw std::logic_error("the check refused a serial history");
    }
    checks.push_back(stopwatch.elapsed().count());
    bytes.push_back((status_bytes("VmHWM:") - before) / static_cast<double>(storm.calls.size()));
    sorts.push_back(time_sort(storm, outcome));
  }
  return {median(checks), median(sorts), median(bytes)};
}

}  // namespace

void storm_check() {
  fmt::print("history             calls    threads  check ms   sort ms  ratio  bytes a call\n");
  for (const StormShape shape : {StormShape{2, 50'000}, {10'000, 10}, {1'000'000, 10}}) {
    for (const EntrySet& entry_set : {EntrySet{0}, EntrySet{0, 1}}) {
      const Cost cost = cost_of(entry_set, shape);
      fmt::print("{:<13} {:>11} {:>10} {:>9.2f} {:>9.2f} {:>6.2f} {:>13.0f}\n",
                 entry_set.size() == 1 ? "add" : "add and exch",
                 fmt::group_digits(shape.threads * shape.calls_per_thread),
                 fmt::group_digits(shape.threads), 1e3 * cost.check_seconds,
                 1e3 * cost.sort_seconds, cost.check_seconds / cost.sort_seconds,
                 cost.bytes_per_call);
    }
  }
}

}  // namespace atomverify::bench
