#include "backend.hpp"

#include <cstdlib>

#include "device/device_executor.hpp"
#include "host/cores.hpp"
#include "host/host_executor.hpp"

namespace atomverify {
namespace {

void prepare_runtime(Backend backend) {
  // A team that shrinks with the machine's load would make a busy machine an error.
  setenv("OMP_DYNAMIC", "false", 1);
  if (backend == Backend::opencl) {
    // PoCL's threads race reliably only when pinned, but it pins thread n to core n, usable or not.
    const std::vector<int>& cores = usable_cores();
    setenv("POCL_AFFINITY", cores.back() + 1 == std::ssize(cores) ? "1" : "0", 0);
    setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(cores.size()).c_str(), 0);
    // NVIDIA's cache does not notice a changed header.
    setenv("CUDA_CACHE_DISABLE", "1", 0);
  }
}

}  // namespace

std::unique_ptr<Executor> open_executor(const Target& target, WorkerState& worker_state) {
  prepare_runtime(target.backend);
  if (target.instrumented) {
    // Exploration may use more threads than cores, and a subject may size a table by this number.
    setenv("OMP_NUM_THREADS", std::to_string(target.threads).c_str(), 1);
  }
  if (is_device(target.backend)) {
    return std::make_unique<DeviceExecutor>(target, worker_state);
  }
  return std::make_unique<HostExecutor>(target, worker_state);
}

Platform find_device(const Target& target) {
  prepare_runtime(target.backend);
  return probe_device(target);
}

}  // namespace atomverify
