// A breadcrumb in an anonymous file that the worker inherits.
#pragma once

#include "breadcrumb.hpp"

namespace atomverify {

class SharedBreadcrumb {
 public:
  /// Creates one, for the supervisor.
  SharedBreadcrumb();
  /// Takes over an inherited descriptor, for the worker.
  explicit SharedBreadcrumb(int descriptor);
  SharedBreadcrumb(const SharedBreadcrumb&) = delete;
  SharedBreadcrumb& operator=(const SharedBreadcrumb&) = delete;
  ~SharedBreadcrumb();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] Breadcrumb& get() const { return *breadcrumb_; }

 private:
  int descriptor_;
  Breadcrumb* breadcrumb_;
};

}  // namespace atomverify
