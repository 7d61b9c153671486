// A pool of std::thread.
#include "host/host_executor.hpp"

namespace atomverify {

BackendDescriptor backends::threads() {
  return host_backend({"C++ atomic_ref", Case::operations_mixed, "mixed sizes are undefined"});
}

}  // namespace atomverify
