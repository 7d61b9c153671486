// Checked operations per second in the default gate, beside a bare contended fetch_add.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "campaign/gate.hpp"
#include "host/cores.hpp"
#include "median.hpp"

namespace atomverify {
namespace {

constexpr int repeats = 5;

double bare_rate() {
  constexpr std::uint64_t adds_per_thread = 40'000'000;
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

void measure(Backend backend) {
  std::vector<double> bare, checked, ratios, caught;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    bare.push_back(bare_rate());
    const Request request{
        .engines = {Engine::stress}, .threads = 2, .seed = static_cast<std::uint64_t>(repeat)};
    const Result result = run_gate(request, {backend}, [](std::string_view, const Result&) {});
    if (result.verdict != Verdict::pass || !result.stress) {
      throw std::runtime_error("the gate did not pass, so its speed means nothing");
    }
    const RaceTotals& totals = result.stress->totals;
    checked.push_back(static_cast<double>(totals.operations) / totals.seconds);
    ratios.push_back(checked.back() / bare.back());
    caught.push_back(static_cast<double>(totals.control_catches) /
                     static_cast<double>(totals.control_rounds));
  }
  fmt::print("{:<8} {:>9.1f} {:>12.1f} {:>7.2f} {:>7.2f} to {:.2f} {:>14.0f}%\n", name_of(backend),
             median(bare) / 1e6, median(checked) / 1e6, median(ratios), std::ranges::min(ratios),
             std::ranges::max(ratios), 100 * median(caught));
}

}  // namespace
}  // namespace atomverify

int main() try {
  using namespace atomverify;
  if (usable_cores().size() < 2) {
    throw std::runtime_error("this benchmark needs two cores");
  }
  std::puts("backend   bare M/s  checked M/s   ratio           range controls caught");
  measure(Backend::omp);
  measure(Backend::threads);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
