#include "backend.hpp"

#include "host/host_executor.hpp"

namespace atomverify {

std::unique_ptr<Executor> open_executor(const Target& target, Breadcrumb& breadcrumb) {
  return std::make_unique<HostExecutor>(target, breadcrumb);
}

}  // namespace atomverify
