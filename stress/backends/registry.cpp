// CMake writes both tables, from backends.cmake and the recipes.
#include "backend.hpp"

namespace atomverify {

const BackendDescriptor* Backend::operator->() const {
  static const std::array descriptors{
#define ATOMVERIFY_BACKEND(function, name) backends::function(),
#include "backends.inc"
#undef ATOMVERIFY_BACKEND
  };
  return &descriptors.at(index_);
}

const Recipe& Backend::recipe() const {
  static const std::array recipes{
#include "recipes.inc"
  };
  return recipes.at(index_);
}

}  // namespace atomverify
