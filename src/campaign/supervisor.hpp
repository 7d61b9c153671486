// Runs jobs in worker processes, under a watchdog.
#pragma once

#include <string>

#include "engines/plan.hpp"
#include "worker_state.hpp"

namespace atomverify {

enum class Ending : std::uint8_t {
  finished,
  crashed,      ///< Subject code ended the process.
  spun,         ///< One call on one thread used up its CPU time.
  stalled,      ///< Any other time-out.
  not_covered,  ///< An emulated operation reached what cannot be emulated.
};

struct JobEnd {
  Ending ending = Ending::finished;
  /// What was running. Empty if no operation was, or if a kernel ran many scenarios.
  Scenario scenario;
  std::string detail;
  /// The entries of all that was running.
  EntrySet entry_set;
  /// If it was being explored: the turns so far.
  std::optional<Schedule> schedule;
};

/// How often a job is started again after its worker has ended early.
inline constexpr int max_restarts = 64;

/// The CPU time that one call may take.
struct Allowance {
  Seconds first_call{5};
  Seconds later_call{1};
};

/// Passes the worker's events on. Throws Error if the job fails for a cause that is not an
/// operation of the subject, Unavailable if there is no device, and Interrupted after Ctrl-C. The
/// worker never outlives the call.
JobEnd supervise(const Plan& plan, const Emit& emit, Allowance allowance = {});

using EmitFrom = std::function<void(std::size_t plan, const Event&)>;

/// The same for several workers at once. The first that does not finish ends the others.
JobEnd supervise_all(std::span<const Plan> plans, const EmitFrom& emit, Allowance allowance = {});

}  // namespace atomverify
