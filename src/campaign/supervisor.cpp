#include "campaign/supervisor.hpp"

#include <csignal>
#include <utility>

#include "system/errors.hpp"
#include "system/installation.hpp"
#include "system/subprocess.hpp"
#include "worker/protocol.hpp"
#include "worker/shared_breadcrumb.hpp"

namespace atomverify {
namespace {

constexpr std::chrono::milliseconds tick{25};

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
    const Seconds limit{activity == Activity::alone || activity == Activity::race ? 10 : 60};
    if (waited_ > limit) {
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

Scenario scenario_in(const Breadcrumb& breadcrumb) {
  const Scenario scenario = breadcrumb.scenario();
  return breadcrumb.activity() != Activity::harness && is_well_formed(scenario) ? scenario
                                                                                : Scenario{};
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

JobEnd explain_death(ExitStatus status, const Breadcrumb& breadcrumb) {
  if (!is_self_inflicted(status)) {
    throw Error("the worker was ended from outside ({})", status.describe());
  }
  if (breadcrumb.activity() == Activity::setup) {
    throw Error("the adapter crashed while loading or in its setup ({})", status.describe());
  }
  const Scenario scenario = scenario_in(breadcrumb);
  if (scenario.steps.empty()) {
    throw Error("the worker ended outside any operation ({})", status.describe());
  }
  return {Ending::crashed, scenario, status.describe()};
}

}  // namespace

JobEnd supervise(const Plan& plan, const Emit& emit, Allowance allowance) {
  const SharedBreadcrumb shared;
  Subprocess worker(
      {.command = {library_folder() / "atomverify-worker", std::to_string(shared.descriptor())},
       .input = encode(plan)});
  Watchdog watchdog(worker, shared.get(), allowance);
  std::string unread;
  while (const auto output = worker.read(tick)) {
    unread += *output;
    for (auto end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
      const Event event = decode_event(std::string_view(unread).substr(0, end));
      unread.erase(0, end + 1);
      if (const auto* failure = std::get_if<Failure>(&event)) {
        throw Error("{}", failure->message);
      }
      if (std::holds_alternative<Finished>(event)) {
        return {};
      }
      emit(event);
    }
    if (auto end = watchdog.check()) {
      worker.stop();
      end->scenario = scenario_in(shared.get());
      return *end;
    }
  }
  return explain_death(worker.status(), shared.get());
}

}  // namespace atomverify
