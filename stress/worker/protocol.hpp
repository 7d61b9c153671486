// The worker reads one plan and writes events, each a line of JSON. Both ends are of one build, so
// the format is private.
#pragma once

#include <string>
#include <string_view>

#include "engines/plan.hpp"
#include "worker_state.hpp"

namespace atomverify {

std::string encode(const Plan& plan);
std::string encode(const Event& event);

Plan decode_plan(std::string_view line);
Event decode_event(std::string_view line);

/// The worker's state, in an anonymous file that it inherits.
class SharedWorkerState {
 public:
  /// Creates one, for the supervisor.
  SharedWorkerState();
  /// Takes over an inherited descriptor, for the worker.
  explicit SharedWorkerState(int descriptor);
  SharedWorkerState(const SharedWorkerState&) = delete;
  SharedWorkerState& operator=(const SharedWorkerState&) = delete;
  ~SharedWorkerState();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] WorkerState& get() const { return *worker_state_; }

 private:
  int descriptor_;
  WorkerState* worker_state_;
};

}  // namespace atomverify
