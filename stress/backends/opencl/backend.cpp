// Any OpenCL device.
#include <cstdlib>

#include "device/device_executor.hpp"
#include "host/cores.hpp"

namespace atomverify {
namespace {

void prepare_opencl_runtimes() {
  // PoCL's threads race reliably only when pinned, but it pins thread n to core n, usable or not.
  const std::vector<int>& cores = usable_cores();
  setenv("POCL_AFFINITY", cores.back() + 1 == std::ssize(cores) ? "1" : "0", 0);
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(cores.size()).c_str(), 0);
  // NVIDIA's cache does not notice a changed header.
  setenv("CUDA_CACHE_DISABLE", "1", 0);
}

}  // namespace

BackendDescriptor backends::opencl() {
  BackendDescriptor backend = device_backend(
      {"OpenCL", Case::operations_mixed, "the 1.x functions are rated at work-group scope"});
  backend.open = [](const Target& target, WorkerState& state) -> std::unique_ptr<Executor> {
    prepare_opencl_runtimes();
    return std::make_unique<DeviceExecutor>(target, state);
  };
  backend.find_device = [](const Target& target) {
    prepare_opencl_runtimes();
    return probe_device(target);
  };
  return backend;
}

}  // namespace atomverify
