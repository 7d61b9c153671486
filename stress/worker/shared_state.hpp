#pragma once

#include "worker_state.hpp"

namespace atomverify {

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
