// The worker for every job but ThreadSanitizer's.

#include "engines/bench.hpp"
#include "engines/explore.hpp"
#include "engines/probe.hpp"
#include "engines/replay.hpp"
#include "engines/sequential.hpp"
#include "engines/storm.hpp"
#include "engines/stress.hpp"
#include "worker/serve.hpp"

namespace atomverify {
namespace {

void work(Executor& executor, WorkerState&, const Plan& plan, const Emit& emit) {
  switch (plan.job) {
    case Job::describe: emit(Description{executor.entries(), executor.platform()}); break;
    case Job::sequential: run_sequential(executor, plan, emit); break;
    case Job::stress: run_stress(executor, plan, emit); break;
    case Job::storm: run_storms(executor, plan, emit); break;
    case Job::replay: run_replay(executor, plan, emit); break;
    case Job::explore: run_explore(executor, plan, emit); break;
    case Job::explain: run_explain(executor, plan, emit); break;
    case Job::confirm: run_confirm(executor, plan, emit); break;
    case Job::probe: run_probe(executor, plan, emit); break;
    case Job::bench: run_bench(executor, plan, emit); break;
    case Job::find_device:
    case Job::tsan: throw std::logic_error("this job is not for this worker");
  }
}

}  // namespace
}  // namespace atomverify

int main(int argc, char** argv) { atomverify::serve(argc, argv, atomverify::work); }
