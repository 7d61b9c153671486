#include "module_loading.hpp"

#include <dlfcn.h>

namespace atomverify {

void* module_symbol(const std::string& path, const char* name, FailureKind if_unloadable) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    throw JobFailure(if_unloadable, std::string("the module does not load: ") + dlerror());
  }
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) {
    throw JobFailure(FailureKind::error,
                     "the adapter has no ATOMVERIFY_ADAPTER(ops) { ... } block");
  }
  return symbol;
}

}  // namespace atomverify
