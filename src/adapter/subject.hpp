// The implementation under test.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backend.hpp"
#include "system/words.hpp"

namespace atomverify {

/// A user's adapter and how to build it.
struct AdapterOptions {
  std::string file;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> sources;
  /// If empty, $CXX or `c++`.
  std::string compiler;
  Command flags;
  /// If empty, nvcc or hipcc.
  std::string device_compiler;
  Command device_flags;
  /// What relative paths are relative to.
  std::filesystem::path directory;
};

/// The options of `verify` that say how to build it.
Command build_arguments(const AdapterOptions& options);

struct Subject {
  /// A built-in subject's name, or the adapter's file. If empty, the backend's native subject.
  std::string name;
  std::optional<AdapterOptions> adapter;
  /// An adapter that the user's own build has compiled. `name` is then its path as typed.
  std::optional<std::filesystem::path> module;

  [[nodiscard]] bool is_builtin() const { return !adapter && !module; }
};

/// Which family of options makes the host compiler announce each access.
enum class Instrumentation : std::uint8_t { none, gcc, clang };

/// Of a version as a module gives it.
inline bool is_clang(std::string_view compiler) { return !compiler.starts_with("GCC"); }

struct BuildTarget {
  Backend backend{};
  Scope scope = Scope::device;
  /// Set for CUDA and HIP, real or emulated.
  std::string architecture;
  Instrumentation instrumentation = Instrumentation::none;
  /// Whether device code may call device code in another source.
  bool relocatable = false;
  /// With instrumentation: whether assembly is announced too. See module/announcements.h.
  bool announced = true;
  /// Whether a `.c` source is compiled as C++, as an adapter without `extern "C"` expects.
  bool c_as_cxx = false;
  /// For a host toolchain: an executable in place of a module, whose build tells of every error
  /// and of no warning.
  bool is_program = false;
};

struct Module {
  std::filesystem::path path;
  /// Builds it in one step. Empty if it was built ahead of time.
  Command command;
  bool from_cache = false;
  /// For OpenCL, `path` is our driver, and `command` holds the arguments for this source.
  std::filesystem::path source;
  /// A digest of all that went into it, apart from paths. Empty if it was built with atomverify.
  std::string sources;
  /// For the workers that load it.
  std::map<std::string, std::string> environment;
};

struct BuiltinSubject {
  std::string_view name;
  Backend backend;
  bool native;
  std::string_view summary;
};

/// One row for each subject on each of its backends.
std::span<const BuiltinSubject> builtin_subjects();

/// Throws Error, naming the choices, if the backend has no such subject.
const BuiltinSubject& builtin_subject(std::string_view name, Backend backend);

/// Whether the subject is written for the backend: a `.cl` adapter is for OpenCL, and no other is.
bool suits(const Subject& subject, Backend backend);

/// Nothing if the subject is built already, or is built by its device.
std::optional<AdapterOptions> adapter_to_compile(const Subject& subject, Backend backend);

/// Finds or builds the subject's module. Throws Error if it does not build, and Unavailable if the
/// toolchain is missing.
Module module_of(const Subject& subject, const BuildTarget& target);

}  // namespace atomverify
