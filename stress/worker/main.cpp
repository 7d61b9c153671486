// The worker for every job that names no program of its own.

#include "worker/serve.hpp"

int main(int argc, char** argv) {
  using namespace atomverify;
  serve(argc, argv, [](Executor& executor, WorkerState&, const Plan& plan, const Emit& emit) {
    job_named(plan.job).work(executor, plan, emit);
  });
}
