// Puts the harness's own threads through their work, for ThreadSanitizer to watch. With an
// argument it makes a race instead, which shows that the sanitizer is watching.

#include <cstdio>

#include "engines/plan.hpp"
#include "explore/native/dispatcher.hpp"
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
  for (const char* job : {"stress", "storm", "bench"}) {
    int events = 0;
    job_named(job).work(executor, plan, [&](const Event& event) {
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

/// Only the dispatcher guards the count.
void pass_control() {
  constexpr int threads = 3;
  constexpr int rounds = 100;
  ThreadDispatcher dispatcher;
  int count = 0;
  dispatcher.host(
      *make_thread_team(), threads,
      [&](int thread) {
        ++count;
        return thread + 1 < threads ? thread + 1 : Dispatcher::driver;
      },
      [&] {
        for (int round = 0; round < rounds; ++round) {
          dispatcher.pass(Dispatcher::driver, 0);
        }
      });
  if (count != threads * rounds) {
    throw std::runtime_error("control was lost");
  }
}

void race_on_purpose() {
  static volatile int count = 0;
  SpinBarrier barrier(2, true);
  make_thread_team()->run(2, [&](int) {
    SpinBarrier::Participant participant(barrier);
    for (int round = 0; round < 100; ++round) {
      participant.wait();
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
  pass_control();
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
