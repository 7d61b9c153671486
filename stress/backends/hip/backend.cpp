// An AMD GPU.
#include "device/device_executor.hpp"

namespace atomverify {

BackendDescriptor backends::hip() {
  BackendDescriptor backend = device_backend(
      {"HIP", Case::operations_mixed,
       "inferred, not stated; float atomics in hardware may do nothing on fine-grained memory"});
  backend.architecture_prefix = "gfx";
  backend.default_architecture = "gfx90a";
  return backend;
}

}  // namespace atomverify
