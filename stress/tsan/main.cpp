// The worker that is linked to ThreadSanitizer. Only the subject is instrumented.

#include "tsan/engine.hpp"
#include "tsan/race_reports.hpp"
#include "worker/serve.hpp"

int main(int argc, char** argv) {
  using namespace atomverify;
  silence_sanitizer();
  serve(argc, argv,
        [](Executor& executor, WorkerState& worker_state, const Plan& plan, const Emit& emit) {
          run_tsan(dynamic_cast<HostExecutor&>(executor), worker_state, plan, emit);
        });
}
