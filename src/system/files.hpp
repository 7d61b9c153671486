#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace atomverify {

/// Throws Error, calling the file `role`, unless it is a readable regular file.
void require_readable(const std::filesystem::path& path, std::string_view role);

/// Empty if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Throws Error, calling the file `role`, if it cannot be read or is larger.
std::string read_within(const std::filesystem::path& path, std::string_view role,
                        std::uintmax_t megabytes);

/// A device, a pipe or an open descriptor, which is appended to and not replaced.
bool is_stream(const std::filesystem::path& path);

/// Throws Error now if `write_whole` would be refused later.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one step, or throws Error and leaves it as it was.
void write_whole(const std::filesystem::path& path, std::string_view text);

/// A new folder that goes away with its contents.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Those that killed processes left there over a day ago.
  static void remove_abandoned(const std::filesystem::path& parent);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// The parts of atomverify are found relative to the running executable.
inline std::filesystem::path installation_root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path header_folder() { return installation_root() / "include"; }

/// Holds the worker and the built-in subjects.
inline std::filesystem::path library_folder() { return installation_root() / "lib" / "atomverify"; }

}  // namespace atomverify
