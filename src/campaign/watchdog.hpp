// Tells when a worker has been at one thing for too long.
#pragma once

#include "campaign/supervisor.hpp"
#include "system/subprocess.hpp"

namespace atomverify {

class Watchdog {
 public:
  /// How often it is to be asked.
  static constexpr std::chrono::milliseconds tick{25};

  Watchdog(const Subprocess& worker, const WorkerState& worker_state, Allowance allowance)
      : worker_(worker), worker_state_(worker_state), allowance_(allowance) {}

  std::optional<JobEnd> check();

 private:
  const Subprocess& worker_;
  const WorkerState& worker_state_;
  Allowance allowance_;
  std::uint64_t serial_ = 0;
  Stopwatch since_check_;
  Seconds cpu_at_start_{};
  Seconds last_cpu_{};
  Seconds waited_{};
};

}  // namespace atomverify
