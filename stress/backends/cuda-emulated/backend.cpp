// CUDA device code, compiled for the host against stand-in headers.
#include "backends/host_backend.hpp"

namespace atomverify {

BackendDescriptor backends::cuda_emulated() { return emulation_of(cuda()); }

}  // namespace atomverify
