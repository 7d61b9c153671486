// The backends, and how the worker opens one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "atomverify/device/abi.hpp"
#include "executor.hpp"
#include "model/names.hpp"

namespace atomverify {

class WorkerState;

enum class Backend : std::uint8_t { omp, threads, cuda, hip, opencl, cuda_emulated, hip_emulated };

template <>
struct Naming<Backend> {
  static constexpr std::array names{"omp",    "threads",       "cuda",        "hip",
                                    "opencl", "cuda-emulated", "hip-emulated"};
};

template <>
struct Naming<Memory> {
  static constexpr std::array names{"global", "shared", "managed", "pinned"};
};

template <>
struct Naming<Scope> {
  static constexpr std::array names{"block", "device", "system"};
};

constexpr bool is_device(Backend backend) {
  return backend == Backend::cuda || backend == Backend::hip || backend == Backend::opencl;
}

/// Device code, compiled for the host and run on its threads.
constexpr bool is_emulated(Backend backend) {
  return backend == Backend::cuda_emulated || backend == Backend::hip_emulated;
}

/// Whether a GPU architecture, such as sm_90 or gfx90a, is of the backend's vendor.
constexpr bool has_architecture(Backend backend, std::string_view name) {
  return name.starts_with("sm_") ? backend == Backend::cuda || backend == Backend::cuda_emulated
                                 : backend == Backend::hip || backend == Backend::hip_emulated;
}

struct DeviceOptions {
  /// A number or part of a name; empty for the first device.
  std::string name;
  Memory memory = Memory::global;
  Scope scope = Scope::device;
};

/// A compiled subject, and where to run it.
struct Target {
  Backend backend{};
  /// For OpenCL, our driver; the subject is then `source`, compiled with `arguments`.
  std::string module;
  bool built_in_module = false;
  std::string source;
  std::vector<std::string> arguments;
  /// Whether the module announces its accesses to the worker.
  bool instrumented = false;
  int threads = 2;
  /// For the threads of a host backend. If empty, all that the process may use.
  std::vector<int> cores;
  DeviceOptions device;
  /// One scenario to a launch, to learn which one a device fault or a time-out belongs to.
  bool one_at_a_time = false;
};

/// Loads the module and runs its setup. Throws with the cause if it cannot.
std::unique_ptr<Executor> open_executor(const Target& target, WorkerState& worker_state);

/// What a device backend would run on, without starting the subject.
Platform find_device(const Target& target);

}  // namespace atomverify
