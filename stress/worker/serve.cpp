#include "worker/serve.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>

#include "orders/judge.hpp"
#include "worker/protocol.hpp"
#include "worker/shared_state.hpp"

namespace atomverify {
namespace {

/// What was standard output. Whatever the subject prints goes to standard error.
std::FILE* events = nullptr;

void send(const Event& event) {
  if (std::fputs(encode(event).c_str(), events) < 0 || std::fflush(events) != 0) {
    std::_Exit(EXIT_FAILURE);
  }
}

Event with_serial_orders(Event event) {
  auto* shrunk = std::get_if<Shrunk>(&event);
  Witness* witness = shrunk != nullptr ? &shrunk->witness : std::get_if<Witness>(&event);
  if (witness != nullptr && witness->outcome && witness->scenario.litmus) {
    witness->axiom = forbidding_axiom(witness->scenario, *witness->outcome);
  } else if (witness != nullptr && witness->outcome) {
    witness->orders = serial_runs(witness->scenario, shown_orders + 1);
  }
  return event;
}

[[noreturn]] void end_with(const Event& event) {
  std::fflush(nullptr);
  send(event);
  std::_Exit(EXIT_SUCCESS);
}

/// An exception from an operation is the subject's crash, and so must not be caught as our error.
[[noreturn]] void crash_with_exception() noexcept {
  try {
    throw;
  } catch (...) {
    std::terminate();
  }
}

void carry_out(Service work, WorkerState& worker_state) {
  std::string line;
  std::getline(std::cin, line);
  Plan plan = decode_plan(line);

  worker_state.enter(Activity::setup);
  if (plan.job == find_device_job.name) {
    send(Description{{}, plan.target.backend->find_device(plan.target)});
    return;
  }
  // Never destroyed: the process ends without running the subject's destructors.
  static Executor& executor = *plan.target.backend->open(plan.target, worker_state).release();
  worker_state.leave();
  attach(executor.entries(), plan.witness.scenario);
  work(executor, worker_state, plan, [](const Event& event) { send(with_serial_orders(event)); });
}

}  // namespace

void serve(int argc, char** argv, Service work) {
  if (argc != 2) {
    std::fputs("This program is started by verify.\n", stderr);
    std::_Exit(EXIT_FAILURE);
  }
  const rlimit no_core_dumps{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  events = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);

  const SharedWorkerState shared(std::atoi(argv[1]));
  WorkerState& worker_state = shared.get();
  try {
    carry_out(work, worker_state);
    end_with(Finished{});
  } catch (const JobFailure& failure) {
    end_with(Failure{failure.kind, failure.what()});
  } catch (const std::exception& error) {
    if (worker_state.activity() != Activity::harness &&
        worker_state.activity() != Activity::setup) {
      crash_with_exception();
    }
    end_with(Failure{FailureKind::error, error.what()});
  }
}

}  // namespace atomverify

/// An emulated module calls this, on any thread, when it reaches what cannot be emulated.
extern "C" void atomverify_not_covered(const char* what) {
  using namespace atomverify;
  end_with(Failure{FailureKind::not_covered, what});
}

/// An emulated module calls this, on any thread, when it uses what emulation cannot exercise.
extern "C" void atomverify_unexercised(const char* what, const char* file, int line) {
  using namespace atomverify;
  static std::mutex mutex;
  static std::set<Unexercised> told;
  const std::scoped_lock lock(mutex);
  if (const auto [use, is_new] = told.insert({what, file, line}); is_new) {
    send(*use);
  }
}
