#include "system/environment.hpp"

#include <cstdlib>

#include "system/errors.hpp"

namespace atomverify {

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"ATOMVERIFY_CACHE", "."},
                                        {"XDG_CACHE_HOME", "atomverify"},
                                        {"HOME", ".cache/atomverify"}}) {
    const std::filesystem::path base = environment_variable(variable);
    if (base.empty()) {
      continue;
    }
    auto folder = std::filesystem::absolute(base / below).lexically_normal();
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
      throw MachineError("cannot build in {}: {}; set ATOMVERIFY_CACHE to a writable folder",
                         folder.string(), error.message());
    }
    return folder;
  }
  throw Error("there is no place to build adapters; set ATOMVERIFY_CACHE to a writable folder");
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace atomverify
