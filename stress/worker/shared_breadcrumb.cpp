#include "worker/shared_breadcrumb.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace atomverify {
namespace {

Breadcrumb* map(int descriptor) {
  void* memory = MAP_FAILED;
  if (descriptor >= 0 && ftruncate(descriptor, sizeof(Breadcrumb)) == 0) {
    memory = mmap(nullptr, sizeof(Breadcrumb), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with the worker");
  }
  return static_cast<Breadcrumb*>(memory);
}

}  // namespace

SharedBreadcrumb::SharedBreadcrumb() : SharedBreadcrumb(memfd_create("atomverify", 0)) {
  std::construct_at(breadcrumb_);
}

SharedBreadcrumb::SharedBreadcrumb(int descriptor)
    : descriptor_(descriptor), breadcrumb_(map(descriptor)) {}

SharedBreadcrumb::~SharedBreadcrumb() {
  munmap(breadcrumb_, sizeof(Breadcrumb));
  close(descriptor_);
}

}  // namespace atomverify
