#include "campaign/workers.hpp"

#include <sys/personality.h>

#include <csignal>
#include <cstdlib>
#include <list>

#include "adapter/build_error.hpp"
#include "campaign/subject_output.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"
#include "worker/protocol.hpp"
#include "worker/shared_state.hpp"

namespace atomverify {
namespace {

/// Its runtime is to report to us alone, and older ones cannot start under full address
/// randomisation.
class SanitizerEnvironment {
 public:
  SanitizerEnvironment() : usual_(personality(0xffffffff)) {
    unsetenv("TSAN_OPTIONS");
    personality(static_cast<unsigned long>(usual_) | ADDR_NO_RANDOMIZE);
  }
  SanitizerEnvironment(const SanitizerEnvironment&) = delete;
  SanitizerEnvironment& operator=(const SanitizerEnvironment&) = delete;
  ~SanitizerEnvironment() { personality(static_cast<unsigned long>(usual_)); }

 private:
  int usual_;
};

Subprocess start_worker(const Plan& plan, int state_descriptor, SubjectOutput& output) {
  const Job& job = job_named(plan.job);
  const auto program = library_folder() / job.program;
  std::optional<SanitizerEnvironment> environment;
  if (job.program != describe_job.program) {
    if (!std::filesystem::exists(program)) {
      throw Unavailable("verify was built without its runtime");
    }
    environment.emplace();
  }
  return Subprocess({.command = {program, std::to_string(state_descriptor)},
                     .input = encode(plan),
                     .environment = plan.target.environment,
                     .on_error_output = [&output](std::string_view text) { output.take(text); }});
}

/// Reads the worker state of a worker that has ended.
JobEnd ended_in(const WorkerState& worker_state, Ending ending, const std::string& detail) {
  if (worker_state.activity() == Activity::harness) {
    return {ending, {}, detail, {}};
  }
  const Scenario scenario = worker_state.scenario();
  if (!is_well_formed(scenario)) {
    return {ending, {}, detail, worker_state.included()};
  }
  const bool explored = worker_state.activity() == Activity::explore;
  return {ending, scenario, detail, entries_in(scenario),
          explored ? std::optional(worker_state.schedule()) : std::nullopt};
}

JobEnd explain_crash(const WorkerState& worker_state, const std::string& detail) {
  if (worker_state.activity() == Activity::setup) {
    throw Error("the adapter crashed while loading or in its setup ({})", detail);
  }
  if (worker_state.activity() == Activity::launch) {
    throw Error("ATOMVERIFY_LAUNCHER crashed, outside any operation ({})", detail);
  }
  JobEnd end = ended_in(worker_state, Ending::crashed, detail);
  if (end.entry_set.empty()) {
    throw Error("the worker ended outside any operation ({})", detail);
  }
  return end;
}

JobEnd explain_failure(const Failure& failure, const Plan& plan, const WorkerState& worker_state) {
  const std::string& source = plan.target.source;
  switch (failure.kind) {
    case FailureKind::unavailable: throw Unavailable("{}", failure.message);
    case FailureKind::build_failed:
      throw Error("{}", explain_build_error(source, read_file(source), failure.message));
    case FailureKind::device_fault:
      return explain_crash(worker_state, "device fault, " + failure.message);
    case FailureKind::device_lost: return ended_in(worker_state, Ending::stalled, failure.message);
    case FailureKind::not_covered:
      if (worker_state.activity() == Activity::setup) {
        const std::string cause = "the adapter's setup reached " + failure.message;
        if (plan.target.backend->runs_on != RunsOn::interpreter) {
          throw Error("{}", cause);
        }
        return {Ending::not_covered, {}, cause};
      }
      return ended_in(worker_state, Ending::not_covered, failure.message);
    case FailureKind::error: break;
  }
  throw Error("{}", failure.message);
}

/// Code can raise these on itself. Any other signal came from outside, and proves nothing.
bool is_self_inflicted(ExitStatus status) {
  switch (status.signal) {
    case 0:
    case SIGSEGV:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGABRT:
    case SIGTRAP: return true;
    default: return false;
  }
}

class Worker {
 public:
  Worker(const Plan& plan, Emit emit, Allowance allowance)
      : plan_(plan),
        emit_(std::move(emit)),
        process_(start_worker(plan, shared_.descriptor(), output_)),
        watchdog_(allowance) {}

  /// Passes on the events that come within `timeout`. Returns the end, if it has come.
  std::optional<JobEnd> attend(std::chrono::milliseconds timeout) {
    const auto output = process_.read(timeout);
    if (!output) {
      output_.show_the_rest();
      if (!is_self_inflicted(process_.status())) {
        throw MachineError("the worker was ended from outside ({})", process_.status().describe());
      }
      return explain_crash(shared_.get(), process_.status().describe());
    }
    unread_ += *output;
    for (auto end = unread_.find('\n'); end != std::string::npos; end = unread_.find('\n')) {
      const Event event = decode_event(std::string_view(unread_).substr(0, end));
      unread_.erase(0, end + 1);
      if (const auto* failure = std::get_if<Failure>(&event)) {
        process_.stop();
        return explain_failure(*failure, plan_, shared_.get());
      }
      if (std::holds_alternative<Finished>(event)) {
        return JobEnd{};
      }
      emit_(event);
    }
    const WorkerState& state = shared_.get();
    if (const auto end = watchdog_.check({state.activity(), state.serial(),
                                          process_.thread_time(state.lone_thread()),
                                          std::exchange(since_check_, {}).elapsed()})) {
      process_.stop();
      if (state.activity() == Activity::launch) {
        throw Error(
            "ATOMVERIFY_LAUNCHER made {}: it must call body on each worker, and then return",
            end->detail);
      }
      return ended_in(shared_.get(), end->ending, end->detail);
    }
    return std::nullopt;
  }

 private:
  const Plan& plan_;
  Emit emit_;
  SharedWorkerState shared_;
  SubjectOutput output_;
  Subprocess process_;
  Watchdog watchdog_;
  Stopwatch since_check_;
  std::string unread_;
};

}  // namespace

JobEnd supervise(std::span<const Plan> plans, const EmitFrom& emit, const Deadline& deadline,
                 Allowance allowance, const std::stop_token& stop) {
  std::list<Worker> workers;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    workers.emplace_back(plans[i], [&emit, i](const Event& event) { emit(i, event); }, allowance);
  }
  while (!workers.empty() && !stop.stop_requested()) {
    if (deadline.left() < -grace) {
      return {Ending::out_of_time};
    }
    for (auto worker = workers.begin(); worker != workers.end();) {
      const bool waits = worker == workers.begin();
      const auto end = worker->attend(waits ? Watchdog::tick : std::chrono::milliseconds(0));
      if (end && end->ending != Ending::finished) {
        return *end;
      }
      worker = end ? workers.erase(worker) : std::next(worker);
    }
  }
  return {};
}

}  // namespace atomverify
