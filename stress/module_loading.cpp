#include "module_loading.hpp"

#include <dlfcn.h>

#include "atomverify/module/abi.hpp"

namespace atomverify {

void* module_symbol(const std::string& path, const char* name, FailureKind if_unloadable) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    throw JobFailure(if_unloadable, std::string("the module does not load: ") + dlerror());
  }
  void* symbol = dlsym(library, name);
  const auto* exported = static_cast<const int*>(dlsym(library, "atomverify_interface_version"));
  if (symbol == nullptr) {
    throw JobFailure(FailureKind::error,
                     exported == nullptr
                         ? "the adapter has no ATOMVERIFY_ADAPTER(ops) { ... } block"
                         : "the module was built for another backend");
  }
  if (const int version = exported == nullptr ? 1 : *exported;
      version != ATOMVERIFY_INTERFACE_VERSION) {
    throw JobFailure(FailureKind::error, path + " has version " + std::to_string(version) +
                                             " of the module interface, and verify needs " +
                                             std::to_string(ATOMVERIFY_INTERFACE_VERSION) +
                                             "; build it again with this atomverify's headers");
  }
  return symbol;
}

}  // namespace atomverify
