// The time to exhaust three threads of two and of three calls, pruned beside unpruned.

#include "figures.hpp"
#include "findings/notation.hpp"
#include "support/explored_subject.hpp"

namespace atomverify::bench {
namespace {

/// Each thread calls max, add, max. Later calls of max have larger operands, so all can write.
Scenario three_threads_of(const Entries& entries, int calls) {
  Scenario scenario;
  for (int thread = 0; thread < 3; ++thread) {
    for (int call = 0; call < calls; ++call) {
      const bool adds = call % 2 == 1;
      Step& step = scenario.steps.emplace_back(step_of(entries, adds ? 0 : 1, thread, 0));
      step.operands.a = number_as(step.type, adds ? 1 << thread : 100 * call + 10 * (thread + 1));
    }
  }
  return scenario;
}

void compare_searches(testing::ExploredSubject& subject, int calls) {
  const Scenario scenario = three_threads_of(subject.entries(), calls);
  const Stopwatch stopwatch;
  const auto pruned = subject.search(scenario, {});
  const Seconds pruned_time = stopwatch.elapsed();
  const auto whole = subject.search(scenario, {.pruning = Pruning::none});
  const Seconds whole_time = stopwatch.elapsed() - pruned_time;
  if (pruned.outcomes != whole.outcomes || whole.result.end != SearchEnd::exhausted) {
    throw std::runtime_error("the searches disagree");
  }
  fmt::print("{:>5} {:>9} {:>12} {:>9.3f} {:>12} {:>9.4f} {:>7.1f}\n", calls,
             grouped(whole.outcomes.size()), grouped(whole.result.schedules), whole_time.count(),
             grouped(pruned.result.schedules), pruned_time.count(), whole_time / pruned_time);
}

}  // namespace

void exploration() {
  testing::ExploredSubject subject(source_folder / "bench/adapters/max-and-add.cpp");
  fmt::print("calls  outcomes     unpruned   seconds       pruned   seconds   ratio\n");
  for (const int calls : {2, 3}) {
    compare_searches(subject, calls);
  }
}

}  // namespace atomverify::bench
