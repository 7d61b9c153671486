// The process in which subject code runs, so that its crash or hang leaves `verify` standing.
// Usage: worker BREADCRUMB-DESCRIPTOR < plan > events

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "engines/replay.hpp"
#include "engines/sequential.hpp"
#include "engines/storm.hpp"
#include "engines/stress.hpp"
#include "worker/protocol.hpp"
#include "worker/shared_breadcrumb.hpp"

namespace atomverify {
namespace {

/// Takes standard output for events. Whatever the subject prints goes to standard error.
Emit claim_output() {
  std::FILE* events = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return [events](const Event& event) {
    if (std::fputs(encode(event).c_str(), events) < 0 || std::fflush(events) != 0) {
      std::_Exit(EXIT_FAILURE);
    }
  };
}

/// An exception from an operation is the subject's crash, and so must not be caught as our error.
[[noreturn]] void crash_with_exception() noexcept {
  try {
    throw;
  } catch (...) {
    std::terminate();
  }
}

void work(Breadcrumb& breadcrumb, const Emit& emit) {
  std::string line;
  std::getline(std::cin, line);
  const Plan plan = decode_plan(line);

  breadcrumb.enter(Activity::setup);
  if (plan.job == Job::probe) {
    emit(Description{{}, probe_platform(plan.target)});
    return;
  }
  // Never destroyed: the process ends without running the subject's destructors.
  static Executor& executor = *open_executor(plan.target, breadcrumb).release();
  breadcrumb.leave();

  switch (plan.job) {
    case Job::probe:
    case Job::describe: emit(Description{executor.entries(), executor.platform()}); break;
    case Job::sequential: run_sequential(executor, plan, emit); break;
    case Job::stress: run_stress(executor, plan, emit); break;
    case Job::storm: run_storms(executor, plan, emit); break;
    case Job::replay: run_replay(executor, plan, emit); break;
  }
}

void serve(int breadcrumb_descriptor) {
  const rlimit no_core_dumps{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dumps);

  const SharedBreadcrumb shared(breadcrumb_descriptor);
  Breadcrumb& breadcrumb = shared.get();
  const Emit emit = claim_output();
  try {
    work(breadcrumb, emit);
    emit(Finished{});
  } catch (const JobFailure& failure) {
    emit(Failure{failure.kind, failure.what()});
  } catch (const std::exception& error) {
    if (breadcrumb.activity() != Activity::harness && breadcrumb.activity() != Activity::setup) {
      crash_with_exception();
    }
    emit(Failure{FailureKind::error, error.what()});
  }
}

}  // namespace
}  // namespace atomverify

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a subject's crash
  if (argc != 2) {
    std::cerr << "This program is started by verify.\n";
    return EXIT_FAILURE;
  }
  atomverify::serve(std::atoi(argv[1]));
  std::fflush(nullptr);
  std::_Exit(EXIT_SUCCESS);
}
