// HIP device code, compiled for the host against stand-in headers.
#include "backends/host_backend.hpp"

namespace atomverify {

BackendDescriptor backends::hip_emulated() {
  BackendDescriptor backend = emulation_of(hip());
  backend.newer_release = "HIP_VERSION_MAJOR=7";
  return backend;
}

}  // namespace atomverify
