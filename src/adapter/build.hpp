// Compiles a user's adapter into a module.
#pragma once

#include "adapter/cache.hpp"
#include "adapter/subject.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify {

/// Throws Error if a file or folder that the options name is missing.
void require_inputs(const AdapterOptions& options);

/// Reuses the last module if nothing that went into it has changed.
class AdapterBuild {
 public:
  /// The compiler runs in the background until `finish`.
  AdapterBuild(const AdapterOptions& options, const BuildTarget& target);

  /// To be called once. Throws Error if the adapter does not build.
  Module finish();

 private:
  AdapterOptions options_;
  CacheSlot slot_;
  std::optional<Module> cached_;
  std::optional<ScratchFolder> scratch_;
  Command command_;
  std::filesystem::file_time_type started_;
  std::optional<Subprocess> compiler_;
};

inline Module build_adapter(const AdapterOptions& options, const BuildTarget& target) {
  return AdapterBuild(options, target).finish();
}

}  // namespace atomverify
