// Times each entry, from all threads on one address to one address each. The budget decides how
// many calls a run has, and how many runs there are.

#include <bit>

#include "engines/judging.hpp"
#include "engines/ramp.hpp"
#include "storm/workload.hpp"

namespace atomverify {
namespace {

std::vector<std::size_t> address_counts(const Platform& platform, std::size_t threads) {
  const std::size_t most =
      std::min(platform.is_device() ? std::bit_floor(threads) : threads, platform.most_addresses);
  std::vector<std::size_t> counts;
  for (std::size_t count = 1; count < most; count *= platform.is_device() ? 16 : 2) {
    counts.push_back(count);
  }
  counts.push_back(most);
  return counts;
}

/// Times as many of `plan.calls` as leave room for a few runs within `allowed`.
Timing time_point(Executor& executor, const Plan& plan, EntryIndex entry, std::size_t addresses,
                  Seconds allowed, Rng& rng) {
  constexpr std::size_t fewest_runs = 3;
  constexpr std::size_t most_runs = 101;
  const Stopwatch stopwatch;
  Ramp ramp(plan.calls, executor.platform().storm_threads);
  Workload workload;
  Seconds first{};
  do {
    const std::size_t threads = ramp.contenders();
    workload = draw_workload(executor.entries(), entry, threads, ramp.calls() / threads, rng);
    workload.addresses = addresses > threads ? std::bit_floor(threads) : addresses;
    first = Seconds(executor.time(workload));
  } while (ramp.grow(first, (allowed - stopwatch.elapsed()) / (1 + fewest_runs)));

  Timing timing{entry, workload.addresses, workload.threads, workload.operands.size()};
  // The first run pays for fresh pages and kernels, which matters only if it is short.
  const bool too_slow_to_repeat = first > std::max(allowed / fewest_runs, Ramp::longest_run / 4);
  if (too_slow_to_repeat) {
    timing.seconds.push_back(first.count());
  }
  while (!too_slow_to_repeat &&
         timing.seconds.size() < (stopwatch.elapsed() < allowed ? most_runs : fewest_runs)) {
    timing.seconds.push_back(executor.time(workload));
  }
  std::ranges::sort(timing.seconds);
  return timing;
}

void run_bench(Executor& executor, const Plan& plan, const Emit& emit) {
  const Platform platform = executor.platform();
  const auto counts = address_counts(platform, std::min(plan.calls, platform.storm_threads));
  std::size_t points_left = plan.entries.size() * counts.size();
  const Stopwatch stopwatch;
  Rng rng(plan.seed);
  for (const EntryIndex entry : plan.entries) {
    warm_up(executor, entry);
    std::size_t reached = 0;
    for (const std::size_t addresses : counts) {
      const Seconds allowed = (plan.budget - stopwatch.elapsed()) / points_left--;
      // A run that was cut short may have fewer threads than addresses, and so repeat a point.
      if (const Timing timing = time_point(executor, plan, entry, addresses, allowed, rng);
          timing.addresses > reached) {
        reached = timing.addresses;
        emit(timing);
      }
    }
  }
}

}  // namespace

const Job bench_job{"bench", run_bench};

}  // namespace atomverify
