#include "engines/bench.hpp"

#include <bit>

#include "engines/judging.hpp"
#include "storm/workload.hpp"

namespace atomverify {
namespace {

std::vector<std::size_t> address_counts(const Platform& platform, std::size_t lanes) {
  const std::size_t most =
      std::min(platform.is_device() ? std::bit_floor(lanes) : lanes, platform.most_addresses);
  std::vector<std::size_t> counts;
  for (std::size_t count = 1; count < most; count *= platform.is_device() ? 16 : 2) {
    counts.push_back(count);
  }
  counts.push_back(most);
  return counts;
}

}  // namespace

void run_bench(Executor& executor, const Plan& plan, const Emit& emit) {
  constexpr std::size_t fewest_runs = 3;
  constexpr std::size_t most_runs = 101;
  const Platform platform = executor.platform();
  const std::size_t lanes = std::min(plan.calls, platform.storm_lanes);
  const std::vector<std::size_t> counts = address_counts(platform, lanes);
  const Seconds share = plan.budget / static_cast<double>(plan.entries.size() * counts.size());
  Rng rng(plan.seed);
  for (const EntryIndex entry : plan.entries) {
    warm_up(executor, entry);
    Workload load = draw_workload(executor.entries(), entry, lanes, plan.calls / lanes, rng);
    for (const std::size_t addresses : counts) {
      load.addresses = addresses;
      Timing timing{entry, addresses, lanes, load.operands.size()};
      // The first run pays for fresh pages and kernels, which matters only if it is short.
      if (const double first = executor.time(load); first > 1) {
        timing.seconds.push_back(first);
      }
      for (const Stopwatch stopwatch;
           timing.seconds.size() < (stopwatch.elapsed() < share ? most_runs : fewest_runs);) {
        timing.seconds.push_back(executor.time(load));
      }
      std::ranges::sort(timing.seconds);
      emit(timing);
    }
  }
}

}  // namespace atomverify
