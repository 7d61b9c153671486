// A backend is a way to build a subject and to run it. Each has a folder in backends/, with its
// descriptor and its recipe. Other code asks a backend what it can do, never which it is.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "atomverify/device/abi.hpp"
#include "executor.hpp"
#include "findings/interleaving.hpp"
#include "model/contract.hpp"
#include "model/names.hpp"

namespace atomverify {

class WorkerState;
struct BackendDescriptor;
struct Recipe;

/// A handle to a descriptor. Like an enumeration, it has `name_of`, `all_of` and `named`.
class Backend {
 public:
  /// The default backend, which is the first one registered.
  constexpr Backend() = default;
  constexpr explicit Backend(std::size_t index) : index_(static_cast<std::uint8_t>(index)) {}
  constexpr explicit operator std::size_t() const { return index_; }
  auto operator<=>(const Backend&) const = default;

  const BackendDescriptor* operator->() const;
  [[nodiscard]] const Recipe& recipe() const;

 private:
  std::uint8_t index_ = 0;
};

template <>
struct Naming<Backend> {
  static constexpr std::array names{
#define ATOMVERIFY_BACKEND(function, name) name,
#include "backends.inc"
#undef ATOMVERIFY_BACKEND
  };
};

/// Whether all of a device's contenders are in one block.
constexpr bool is_one_block(Memory memory, Scope scope) {
  return memory == Memory::shared || scope == Scope::block;
}

/// For a name that is known to be registered.
inline Backend backend_named(std::string_view name) { return named<Backend>(name).value(); }

template <>
struct Naming<Memory> {
  static constexpr std::array names{"global", "shared", "managed", "pinned"};
};

template <>
struct Naming<Scope> {
  static constexpr std::array names{"block", "device", "system"};
};

struct DeviceOptions {
  /// A number or part of a name; empty for the first device.
  std::string name;
  Memory memory = Memory::global;
  Scope scope = Scope::device;
};
ATOMVERIFY_MEMBERS(DeviceOptions, name, memory, scope)

/// A compiled subject, and where to run it.
struct Target {
  Backend backend{};
  /// For OpenCL, our driver; the subject is then `source`, compiled with `arguments`.
  std::string module;
  bool built_in_module = false;
  /// What the worker is to have in its environment for the module to load.
  std::map<std::string, std::string> environment;
  std::string source;
  std::vector<std::string> arguments;
  /// Whether the module announces its accesses to the worker.
  bool instrumented = false;
  int threads = 2;
  /// For the threads of a host backend. If empty, all that the process may use.
  std::vector<int> cores;
  DeviceOptions device;
  /// One scenario to a launch, to learn which one a device fault or a time-out belongs to.
  bool one_at_a_time = false;
  MemoryModel memory_model = MemoryModel::sc;
};
ATOMVERIFY_MEMBERS(Target, backend, module, built_in_module, environment, source, arguments,
                   instrumented, threads, cores, device, one_at_a_time, memory_model)

/// What compiles an adapter. An OpenCL device does so itself, in the worker.
enum class Toolchain : std::uint8_t { host, nvcc, hipcc, opencl };

/// A backend's recipe.cmake, after the options of its toolchain. See cmake/package/recipes.cmake.
struct Recipe {
  Toolchain toolchain{};
  /// Whether its built-in subjects are compiled with verify, and not when they run.
  bool prebuilt = false;
  std::vector<std::string> options;
  std::vector<std::string> link_options;

  [[nodiscard]] bool takes_opencl_c() const { return toolchain == Toolchain::opencl; }
};

/// What a platform's specification says.
struct Promise {
  std::string_view by;
  Case strongest{};
  std::string_view conditions;
};

enum class RunsOn : std::uint8_t { host_threads, device, interpreter };

/// Where a subject ran.
struct Site {
  std::string device;
  std::string architecture;
  Memory memory{};
  Scope scope{};
  /// False if no engine ran, as in a probe.
  bool searched = false;
};

/// A row of a report's evidence. There is none if the label is empty.
struct SiteEvidence {
  std::string label;
  std::string text;
};

struct BackendDescriptor {
  Promise promise;
  RunsOn runs_on{};
  /// It runs device code without the device, so a pass says nothing of hardware.
  bool emulated = false;
  /// The vendor's headers are replaced by ours. Not every adapter builds with those, and a pass of
  /// the native subject speaks of our code.
  bool stand_in_headers = false;
  bool explorable = false;
  /// Its modules have an instrumented twin, which ThreadSanitizer and exploration then run.
  bool instrumentable = false;
  /// The values of --memory and --scope. Both are empty if it has no device memory.
  std::vector<Memory> memories;
  std::vector<Scope> scopes;
  /// How the values of --arch begin. Empty if it takes none.
  std::string_view architecture_prefix;
  /// For when neither the user nor a device names one.
  std::string_view default_architecture;
  /// For stand-in headers that are an old release's by default: the -D that makes them a recent
  /// one's.
  std::string_view newer_release;

  SiteEvidence (*site_evidence)(const Site&) = nullptr;
  /// What `verify list` says after "available". It gets what `find_device` found, if anything.
  std::string (*availability)(const Platform&) = nullptr;

  /// In the worker: loads the module and runs its setup. Throws with the cause if it cannot.
  std::unique_ptr<Executor> (*open)(const Target&, WorkerState&) = nullptr;
  /// In the worker: what it would run on, without starting the subject. Null if it needs no device.
  Platform (*find_device)(const Target&) = nullptr;

  /// Device code has no x86 to lean on.
  [[nodiscard]] MemoryModel default_memory_model() const {
    return emulated ? MemoryModel::cpp : MemoryModel::native;
  }
  [[nodiscard]] bool has_device_memory() const { return !memories.empty(); }
  [[nodiscard]] bool follows_ptx() const { return architecture_prefix == "sm_"; }
  [[nodiscard]] bool takes_architecture(std::string_view name) const {
    return !architecture_prefix.empty() && name.starts_with(architecture_prefix);
  }
};

/// Each is defined in backends/<name>/backend.cpp.
namespace backends {
#define ATOMVERIFY_BACKEND(function, name) BackendDescriptor function();
#include "backends.inc"
#undef ATOMVERIFY_BACKEND
}  // namespace backends

}  // namespace atomverify
