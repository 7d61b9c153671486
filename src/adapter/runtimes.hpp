// A module may need newer runtime libraries than ours: libstdc++ above all. A process has one copy
// of each, so the worker must start on the module's.
#pragma once

#include "adapter/inputs.hpp"
#include "adapter/subject.hpp"

namespace atomverify {

/// Whether this process has loaded that very file.
bool is_our_runtime(const std::filesystem::path& library);

/// Sets the module's environment, and returns the shared libraries that it loads.
Files resolve_libraries(Module& module);

}  // namespace atomverify
