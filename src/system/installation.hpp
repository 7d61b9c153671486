// The parts of atomverify, found relative to the running executable.
#pragma once

#include <filesystem>

namespace atomverify {

inline std::filesystem::path installation_root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path header_folder() { return installation_root() / "include"; }

/// Holds the worker and the built-in subjects.
inline std::filesystem::path library_folder() { return installation_root() / "lib" / "atomverify"; }

}  // namespace atomverify
