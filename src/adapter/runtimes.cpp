#include "adapter/runtimes.hpp"

#include <dlfcn.h>

#include <sstream>

#include "adapter/tool.hpp"
#include "system/digest.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

/// What ldd prints, or nothing where it cannot run.
std::string libraries_of(const fs::path& file,
                         const std::map<std::string, std::string>& environment) {
  const auto ldd = find_program("ldd");
  return ldd ? Tool({.command = {*ldd, file}, .log = "/dev/null", .environment = environment})
                   .finish()
                   .out
             : "";
}

/// By the library's soname, or by its path.
bool is_loaded(const char* library) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle != nullptr && dlclose(handle) == 0;
}

}  // namespace

bool is_our_runtime(const fs::path& library) { return is_loaded(library.c_str()); }

Files resolve_libraries(Module& module) {
  Files libraries;
  std::string rest = environment_variable("LD_LIBRARY_PATH");
  std::istringstream lines(libraries_of(module.path, {}));
  // Such as "libstdc++.so.6 => /opt/gcc/lib/libstdc++.so.6 (0x7f00)".
  for (std::string soname, line; lines >> soname && std::getline(lines, line);) {
    if (!line.starts_with(" => /")) {
      continue;
    }
    const fs::path library = fs::weakly_canonical(line.substr(4, line.rfind(" (") - 4));
    libraries.insert(library);
    if (!is_loaded(soname.c_str()) || is_our_runtime(library)) {
      continue;
    }
    // A folder of its own, so that nothing else of the compiler's takes the place of ours.
    const fs::path folder = cache_folder() / ("runtime-" + digest(library.string()));
    std::error_code exists_already;
    fs::create_directory(folder, exists_already);
    fs::create_symlink(library, folder / soname, exists_already);
    const std::string path = folder.string() + (rest.empty() ? "" : ":") + rest;
    // The worker cannot run on an older copy, and the module can then run on ours.
    const std::map<std::string, std::string> environment{{"LD_LIBRARY_PATH", path}};
    if (libraries_of(library_folder() / "atomverify-worker", environment).find("not found") ==
        std::string::npos) {
      module.environment = environment;
      rest = path;
    }
  }
  return libraries;
}

}  // namespace atomverify
