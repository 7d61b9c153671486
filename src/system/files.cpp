#include "system/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>

#include "system/errors.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

/// The cache may be any folder of the user's, so it is no name that they would choose.
constexpr std::string_view scratch_prefix = "atomverify-scratch-";

[[noreturn]] void refuse_write(const fs::path& path, int cause) {
  throw MachineError("cannot write {}: {}", path.string(), std::strerror(cause));
}

/// Where a link leads, so that the link stays.
fs::path destination(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) {
    refuse_write(path, error.value());
  }
  return resolved;
}

fs::path draft_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".atomverify-{:08x}.tmp", std::random_device()());
}

/// Returns 0 or the errno of the failure.
int write_to(const fs::path& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), is_stream(path) ? "ae" : "we");
  if (file == nullptr) {
    return errno;
  }
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (is_stream(path) || fsync(fileno(file)) == 0);
  const int cause = written ? 0 : errno;
  return std::fclose(file) == 0 || cause != 0 ? cause : errno;
}

}  // namespace

bool is_stream(const fs::path& path) {
  const std::string name = path.lexically_normal();
  std::error_code unknown;
  return name == "/dev/stdout" || name == "/dev/stderr" || name.starts_with("/dev/fd/") ||
         fs::is_other(path, unknown);
}

void require_readable(const fs::path& path, std::string_view role) {
  if (access(path.c_str(), R_OK) != 0) {
    throw Error("cannot read {} {}: {}", role, path.string(), std::strerror(errno));
  }
  if (!fs::is_regular_file(path)) {
    throw Error("cannot read {} {}: it is not a regular file", role, path.string());
  }
}

std::string read_file(const fs::path& path) {
  // One more than its size, to meet its end in one read. A file under /proc tells no size.
  std::error_code unknown;
  const std::uintmax_t size = fs::file_size(path, unknown);
  const std::size_t chunk = unknown || size == 0 ? 1 << 16 : size + 1;
  std::string text;
  for (std::ifstream file(path, std::ios::binary); file;) {
    const std::size_t known = text.size();
    text.resize(known + chunk);
    file.read(&text[known], static_cast<std::streamsize>(chunk));
    text.resize(known + static_cast<std::size_t>(file.gcount()));
  }
  return text;
}

std::string read_within(const fs::path& path, std::string_view role, std::uintmax_t megabytes) {
  require_readable(path, role);
  if (fs::file_size(path) > megabytes << 20) {
    throw Error("cannot read {} {}: it is larger than the limit of {} MiB", role, path.string(),
                megabytes);
  }
  return read_file(path);
}

void require_writable(const fs::path& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    refuse_write(path, errno);
  }
  if (!path.has_filename() || fs::is_directory(path)) {
    refuse_write(path, EISDIR);
  }
  if (!is_stream(path)) {
    const fs::path draft = draft_beside(destination(path));
    const int cause = write_to(draft, "");
    std::remove(draft.c_str());
    if (cause != 0) {
      refuse_write(path, cause);
    }
  }
}

void write_whole(const fs::path& path, std::string_view text) {
  int cause = 0;
  if (is_stream(path)) {
    cause = write_to(path, text);
  } else {
    const fs::path target = destination(path);
    const fs::path draft = draft_beside(target);
    cause = write_to(draft, text);
    if (cause == 0 && std::rename(draft.c_str(), target.c_str()) != 0) {
      cause = errno;
    }
    std::remove(draft.c_str());
  }
  if (cause != 0) {
    refuse_write(path, cause);
  }
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = parent / (std::string(scratch_prefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    refuse_write(parent, errno);
  }
  path_ = name;
}

void ScratchFolder::remove_abandoned(const fs::path& parent) {
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    if (entry.path().filename().string().starts_with(scratch_prefix) &&
        entry.last_write_time(ignored) < yesterday) {
      fs::remove_all(entry, ignored);
    }
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace atomverify
