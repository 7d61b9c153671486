// The stress engine on each device that is at hand, from drawing scenarios to judging them, beside
// the kernel of `verify bench`, in which each thread adds to an address of its own.

#include "figures.hpp"

namespace atomverify::bench {

void device_throughput() {
  fmt::print("backend  bare M/s  checked M/s   ratio  device\n");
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
    const double checked = static_cast<double>(totals.operations) / totals.seconds;
    fmt::print("{:<7} {:>9.1f} {:>12.1f} {:>7.2f}  {}\n", name_of(backend), bare / 1e6,
               checked / 1e6, checked / bare, timed.description.platform.device);
  }
}

}  // namespace atomverify::bench
