// Puts the harness's own threads through their work, for ThreadSanitizer to watch. With an
// argument it makes a race instead, which shows that the sanitizer is watching.

#include <cstdio>

#include "engines/bench.hpp"
#include "engines/storm.hpp"
#include "engines/stress.hpp"
#include "explore/crew.hpp"
#include "host/host_executor.hpp"

namespace atomverify {
namespace {

void run_engines(int threads) {
  static WorkerState worker_state;
  HostExecutor executor(
      {.backend = backend_named("threads"), .module = ATOMVERIFY_MODULE, .threads = threads},
      worker_state);
  const Plan plan{.seed = 1,
                  .entries = {0, 1, 2},
                  .cases = {Case::everything_mixed},
                  .budget = Seconds(1),
                  .calls = 1 << 10};
  for (const auto engine : {run_stress, run_storms, run_bench}) {
    int events = 0;
    engine(executor, plan, [&](const Event& event) {
      if (std::holds_alternative<Witness>(event)) {
        throw std::runtime_error("a correct subject was found faulty");
      }
      ++events;
    });
    if (events == 0) {
      throw std::runtime_error("an engine did nothing");
    }
  }
}

/// Only the baton guards the count.
void pass_the_baton() {
  constexpr int threads = 3;
  constexpr int laps = 100;
  const auto crew = make_thread_crew();
  int count = 0;
  crew->perform(
      *make_thread_team(), threads,
      [&](int thread) {
        ++count;
        return thread + 1 < threads ? thread + 1 : Crew::director;
      },
      [&] {
        for (int lap = 0; lap < laps; ++lap) {
          crew->pass(Crew::director, 0);
        }
      });
  if (count != threads * laps) {
    throw std::runtime_error("the baton was lost");
  }
}

void race_on_purpose() {
  static volatile int count = 0;
  SpinBarrier barrier(2, true);
  make_thread_team()->run(2, [&](int) {
    SpinBarrier::Participant seat(barrier);
    for (int round = 0; round < 100; ++round) {
      seat.wait();
      count = count + 1;
    }
  });
}

}  // namespace
}  // namespace atomverify

/// The controls race on purpose.
extern "C" const char* __tsan_default_suppressions() { return "race:perform_control\n"; }

int main(int argc, char**) try {
  using namespace atomverify;
  if (argc > 1) {
    race_on_purpose();
    return 0;
  }
  run_engines(2);
  run_engines(max_threads);
  pass_the_baton();
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
