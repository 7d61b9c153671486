// The stress engine on each device that is at hand, from drawing scenarios to judging them, beside
// the kernel of `verify bench`, in which each thread adds to an address of its own, or all to one.

#include "figures.hpp"

namespace atomverify::bench {

void device_throughput() {
  fmt::print("backend  checked M/s  bare M/s   ratio  on one address   ratio  device\n");
  for (const Backend backend : all_of<Backend>()) {
    if (backend->runs_on != RunsOn::device) {
      continue;
    }
    const Result timed = run_action({.action = Action::bench,
                                     .operations = {"add"},
                                     .types = {"u32"},
                                     .engines = {Engine::sequential}},
                                    {backend}, ignore_progress);
    if (timed.unavailable) {
      fmt::print("{:<7}  unavailable: {}\n", name_of(backend), *timed.unavailable);
      continue;
    }
    const RaceTotals totals =
        evidence_of_pass(run_action({.engines = {Engine::stress}}, {backend}, ignore_progress))
            .totals;
    const double bare = timed.timings.at(timed.timings.size() - 1).calls_per_second();
    const double contended = timed.timings.front().calls_per_second();
    const double checked = static_cast<double>(totals.operations) / totals.seconds;
    fmt::print("{:<7} {:>12.1f} {:>9.1f} {:>7.2f} {:>15.1f} {:>7.2f}  {}\n", name_of(backend),
               checked / 1e6, bare / 1e6, checked / bare, contended / 1e6, checked / contended,
               timed.description.platform.device);
  }
}

}  // namespace atomverify::bench
