// CUDA device code, compiled for the host against stand-in headers.
#include "host/host_executor.hpp"

namespace atomverify {

BackendDescriptor backends::cuda_emulated() { return emulation_of(cuda()); }

}  // namespace atomverify
