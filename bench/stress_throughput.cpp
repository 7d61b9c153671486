// Checked operations per second in the default gate, beside a bare contended fetch_add.

#include <atomic>
#include <thread>

#include "figures.hpp"

namespace atomverify::bench {
namespace {

double bare_rate() {
  constexpr std::uint64_t adds_per_thread = 20'000'000;
  alignas(128) std::atomic<std::uint64_t> counter = 0;
  const auto hammer = [&](int core) {
    pin_to(core);
    for (std::uint64_t i = 0; i < adds_per_thread; ++i) {
      counter.fetch_add(1, std::memory_order_relaxed);
    }
  };
  const Stopwatch stopwatch;
  {
    const std::jthread first(hammer, usable_cores().at(0));
    const std::jthread second(hammer, usable_cores().at(1));
  }
  return static_cast<double>(counter) / stopwatch.elapsed().count();
}

void compare_with_bare(Backend backend) {
  std::vector<double> bare, checked, ratios, caught;
  for (std::uint64_t seed = 1; seed <= 9; ++seed) {
    const double before = bare_rate();
    const StressEvidence stress = evidence_of_pass(run_action(
        {.engines = {Engine::stress}, .threads = 2, .seed = seed}, {backend}, ignore_progress));
    bare.push_back((before + bare_rate()) / 2);
    checked.push_back(static_cast<double>(stress.totals.operations) / stress.totals.seconds);
    ratios.push_back(checked.back() / bare.back());
    caught.push_back(static_cast<double>(stress.lost_update_catches) /
                     static_cast<double>(stress.lost_update_rounds));
  }
  fmt::print("{:<8} {:>9.1f} {:>12.1f} {:>7.2f} {:>7.2f} to {:.2f} {:>14.0f}%\n", name_of(backend),
             median(bare) / 1e6, median(checked) / 1e6, median(ratios), std::ranges::min(ratios),
             std::ranges::max(ratios), 100 * median(caught));
}

}  // namespace

void stress_throughput() {
  fmt::print("backend   bare M/s  checked M/s   ratio           range control caught\n");
  compare_with_bare(backend_named("omp"));
  compare_with_bare(backend_named("threads"));
}

}  // namespace atomverify::bench
