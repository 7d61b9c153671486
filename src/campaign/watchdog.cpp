#include "campaign/watchdog.hpp"

#include <fmt/format.h>

#include <utility>

namespace atomverify {
namespace {

Seconds longest_wait(Activity activity) {
  switch (activity) {
    case Activity::explore: return Seconds(2);
    case Activity::launch:
    case Activity::alone:
    case Activity::race: return Seconds(10);
    case Activity::timing: return Seconds(300);
    default: return Seconds(60);
  }
}

}  // namespace

std::optional<JobEnd> Watchdog::check(const Reading& now) {
  const auto [activity, serial, cpu, since_last_reading] = now;
  if (serial != serial_) {
    serial_ = serial;
    cpu_at_start_ = cpu;
    waited_ = {};
    return std::nullopt;
  }
  // A stopped or starved supervisor has not watched the worker, so that time does not count.
  waited_ += std::min<Seconds>(since_last_reading, 2 * tick);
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

}  // namespace atomverify
