// HIP device code, compiled for the host against stand-in headers.
#include "host/host_executor.hpp"

namespace atomverify {

BackendDescriptor backends::hip_emulated() { return emulation_of(hip()); }

}  // namespace atomverify
