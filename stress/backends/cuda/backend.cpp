// An NVIDIA GPU.
#include "device/device_executor.hpp"

namespace atomverify {

BackendDescriptor backends::cuda() {
  BackendDescriptor backend = device_backend(
      {"CUDA C++", Case::operations_mixed,
       "each operation's scope must include the other's thread; PTX promises case 3 among "
       "read-modify-writes"});
  backend.architecture_prefix = "sm_";
  // The oldest that CUDA 13 has.
  backend.default_architecture = "sm_75";
  return backend;
}

}  // namespace atomverify
