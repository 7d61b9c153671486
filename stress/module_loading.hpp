#pragma once

#include "executor.hpp"

namespace atomverify {

/// Loads the module for good, and finds the symbol that its adapter exports. Throws JobFailure, of
/// kind `if_unloadable` if the module or a library of its does not load.
void* module_symbol(const std::string& path, const char* name, FailureKind if_unloadable);

}  // namespace atomverify
