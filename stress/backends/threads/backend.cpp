// A pool of std::thread.
#include "backends/host_backend.hpp"

namespace atomverify {

BackendDescriptor backends::threads() {
  return host_backend({"C++ atomic_ref", Case::operations_mixed, "mixed sizes are undefined"});
}

}  // namespace atomverify
