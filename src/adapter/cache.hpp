// Keeps built modules. Files arrive by renaming, so concurrent runs can share the cache.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "adapter/subject.hpp"

namespace atomverify {

/// The place of one build command in the cache.
class CacheSlot {
 public:
  CacheSlot(const Command& recipe, const std::filesystem::path& directory,
            std::vector<std::filesystem::path> search_folders);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// The last module, if none of its inputs has changed or is newly hidden.
  [[nodiscard]] std::optional<Module> find() const;

  /// Copies a module into the cache. It is not found again if an input changed after `started`.
  [[nodiscard]] Module keep(Module built, std::vector<std::filesystem::path> inputs,
                            std::filesystem::file_time_type started) const;

 private:
  [[nodiscard]] std::string fingerprint(const std::vector<std::filesystem::path>& inputs) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> search_folders_;
};

}  // namespace atomverify
