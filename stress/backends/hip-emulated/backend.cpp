// HIP device code, compiled for the host against stand-in headers.
#include "backends/host_backend.hpp"

namespace atomverify {

BackendDescriptor backends::hip_emulated() { return emulation_of(hip()); }

}  // namespace atomverify
