// Tells when a worker has been at one thing for too long.
#pragma once

#include "engines/engine.hpp"
#include "worker_state.hpp"

namespace atomverify {

/// The CPU time that one call may take.
struct Allowance {
  Seconds first_call{5};
  Seconds later_call{1};
};

class Watchdog {
 public:
  /// How often it is to be asked.
  static constexpr std::chrono::milliseconds tick{25};

  /// One look at the worker.
  struct Reading {
    Activity activity{};
    std::uint64_t serial = 0;
    /// Of the thread that makes its calls alone, so far.
    Seconds cpu{};
    Seconds since_last_reading{};
  };

  explicit Watchdog(Allowance allowance) : allowance_(allowance) {}

  /// How the job is to end, if it is.
  std::optional<JobEnd> check(const Reading& now);

 private:
  Allowance allowance_;
  std::uint64_t serial_ = 0;
  Seconds cpu_at_start_{};
  Seconds last_cpu_{};
  Seconds waited_{};
};

}  // namespace atomverify
