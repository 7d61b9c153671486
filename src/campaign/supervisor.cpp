#include "campaign/supervisor.hpp"

#include <sys/personality.h>

#include <csignal>
#include <cstdlib>
#include <utility>

#include "adapter/build_error.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/installation.hpp"
#include "system/subprocess.hpp"
#include "worker/protocol.hpp"
#include "worker/shared_breadcrumb.hpp"

namespace atomverify {
namespace {

constexpr std::chrono::milliseconds tick{25};

Seconds longest_wait(Activity activity) {
  switch (activity) {
    case Activity::explore: return Seconds(2);
    case Activity::alone:
    case Activity::race: return Seconds(10);
    case Activity::timing: return Seconds(300);
    default: return Seconds(60);
  }
}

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

Subprocess start_worker(const Plan& plan, int breadcrumb_descriptor) {
  const bool sanitized = plan.job == Job::tsan;
  const auto program =
      library_folder() / (sanitized ? "atomverify-tsan-worker" : "atomverify-worker");
  std::optional<SanitizerEnvironment> environment;
  if (sanitized) {
    if (!std::filesystem::exists(program)) {
      throw Unavailable("verify was built without its runtime");
    }
    environment.emplace();
  }
  return Subprocess(
      {.command = {program, std::to_string(breadcrumb_descriptor)}, .input = encode(plan)});
}

class Watchdog {
 public:
  Watchdog(const Subprocess& worker, const Breadcrumb& breadcrumb, Allowance allowance)
      : worker_(worker), breadcrumb_(breadcrumb), allowance_(allowance) {}

  /// The ending, if the worker has been at one thing for too long.
  std::optional<JobEnd> check() {
    // A stopped or starved supervisor has not watched the worker, so that time does not count.
    const Seconds watched = std::min<Seconds>(std::exchange(since_check_, {}).elapsed(), 2 * tick);
    const Activity activity = breadcrumb_.activity();
    const Seconds cpu = worker_.main_thread_time();
    if (const std::uint64_t serial = breadcrumb_.serial(); serial != serial_) {
      serial_ = serial;
      cpu_at_start_ = cpu;
      waited_ = {};
      return std::nullopt;
    }
    waited_ += watched;
    if (activity == Activity::warm_up || activity == Activity::alone) {
      const Seconds limit =
          activity == Activity::alone ? allowance_.later_call : allowance_.first_call;
      if (cpu - cpu_at_start_ > limit) {
        return JobEnd{Ending::spun, {}, fmt::format("{:g} s of CPU time", limit.count())};
      }
      // A call that is computing has its allowance, however long a busy machine takes to give it.
      if (std::exchange(last_cpu_, cpu) != cpu) {
        waited_ = {};
      }
    }
    if (const Seconds limit = longest_wait(activity); waited_ > limit) {
      return JobEnd{Ending::stalled, {}, fmt::format("no progress for {:g} s", limit.count())};
    }
    return std::nullopt;
  }

 private:
  const Subprocess& worker_;
  const Breadcrumb& breadcrumb_;
  Allowance allowance_;
  std::uint64_t serial_ = 0;
  Stopwatch since_check_;
  Seconds cpu_at_start_{};
  Seconds last_cpu_{};
  Seconds waited_{};
};

/// Reads the breadcrumb of a worker that has ended.
JobEnd ended_in(const Breadcrumb& breadcrumb, Ending ending, const std::string& detail) {
  if (breadcrumb.activity() == Activity::harness) {
    return {ending, {}, detail, {}};
  }
  const Scenario scenario = breadcrumb.scenario();
  if (!is_well_formed(scenario)) {
    return {ending, {}, detail, breadcrumb.included()};
  }
  const bool explored = breadcrumb.activity() == Activity::explore;
  return {ending, scenario, detail, cast_of(scenario),
          explored ? std::optional(breadcrumb.schedule()) : std::nullopt};
}

JobEnd explain_crash(const Breadcrumb& breadcrumb, const std::string& detail) {
  if (breadcrumb.activity() == Activity::setup) {
    throw Error("the adapter crashed while loading or in its setup ({})", detail);
  }
  JobEnd end = ended_in(breadcrumb, Ending::crashed, detail);
  if (end.cast.empty()) {
    throw Error("the worker ended outside any operation ({})", detail);
  }
  return end;
}

JobEnd explain_failure(const Failure& failure, const Plan& plan, const Breadcrumb& breadcrumb) {
  const std::string& source = plan.target.source;
  switch (failure.kind) {
    case FailureKind::unavailable: throw Unavailable("{}", failure.message);
    case FailureKind::build_failed:
      throw Error("{}", explain_build_error(source, read_file(source), failure.message));
    case FailureKind::device_fault:
      return explain_crash(breadcrumb, "device fault, " + failure.message);
    case FailureKind::device_lost: return ended_in(breadcrumb, Ending::stalled, failure.message);
    case FailureKind::not_covered:
      if (breadcrumb.activity() == Activity::setup) {
        throw Error("the adapter's setup reached {}", failure.message);
      }
      return ended_in(breadcrumb, Ending::not_covered, failure.message);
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

}  // namespace

JobEnd supervise(const Plan& plan, const Emit& emit, Allowance allowance) {
  const SharedBreadcrumb shared;
  Subprocess worker = start_worker(plan, shared.descriptor());
  Watchdog watchdog(worker, shared.get(), allowance);
  std::string unread;
  while (const auto output = worker.read(tick)) {
    unread += *output;
    for (auto end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
      const Event event = decode_event(std::string_view(unread).substr(0, end));
      unread.erase(0, end + 1);
      if (const auto* failure = std::get_if<Failure>(&event)) {
        worker.stop();
        return explain_failure(*failure, plan, shared.get());
      }
      if (std::holds_alternative<Finished>(event)) {
        return {};
      }
      emit(event);
    }
    if (auto end = watchdog.check()) {
      worker.stop();
      return ended_in(shared.get(), end->ending, end->detail);
    }
  }
  if (!is_self_inflicted(worker.status())) {
    throw Error("the worker was ended from outside ({})", worker.status().describe());
  }
  return explain_crash(shared.get(), worker.status().describe());
}

}  // namespace atomverify
