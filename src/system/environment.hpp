#pragma once

#include <filesystem>
#include <string>

namespace atomverify {

/// Where modules are built and kept. Throws Error if it cannot be made.
std::filesystem::path cache_folder();

/// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace atomverify
