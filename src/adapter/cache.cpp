#include "adapter/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>
#include <sstream>

#include "system/digest.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_system_file(const fs::path& path) {
  return path.string().starts_with("/usr/") || path.string().starts_with("/lib");
}

/// The system's files are most of what a build reads, and nobody edits them within a clock's tick.
std::string version_of(const fs::path& input) {
  struct stat facts{};
  if (is_system_file(input) && stat(input.c_str(), &facts) == 0) {
    return fmt::format("{} {}.{}", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
  }
  return digest(read_file(input));
}

/// By contents alone, and without the system's files, so that it agrees between machines.
std::string digest_of_sources(const std::vector<fs::path>& inputs) {
  std::set<std::string> digests;
  for (const fs::path& input : inputs) {
    if (!is_system_file(input)) {
      digests.insert(digest(read_file(input)));
    }
  }
  return digest(fmt::format("{}", fmt::join(digests, "")));
}

fs::path cache_root() {
  for (const auto& [variable, below] : {std::pair{"ATOMVERIFY_CACHE", "."},
                                        {"XDG_CACHE_HOME", "atomverify"},
                                        {"HOME", ".cache/atomverify"}}) {
    if (const std::string base = environment(variable); !base.empty()) {
      return fs::absolute(fs::path(base) / below).lexically_normal();
    }
  }
  throw Error("there is no place to build adapters; set ATOMVERIFY_CACHE to a writable folder");
}

// A list is kept as its items, each ended by the one character that no path or argument holds.
template <class Item>
void write_list(const fs::path& path, const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) {
    text += std::string(item) + '\0';
  }
  write_whole(path, text);
}

template <class Item>
std::vector<Item> read_list(const fs::path& path) {
  std::vector<Item> items;
  std::istringstream text(read_file(path));
  for (std::string item; std::getline(text, item, '\0');) {
    items.emplace_back(item);
  }
  return items;
}

}  // namespace

CacheSlot::CacheSlot(const Command& recipe, const fs::path& directory,
                     std::vector<fs::path> search_folders)
    : search_folders_(std::move(search_folders)) {
  Command key = recipe;
  key.push_back(directory);
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"}) {
    key.push_back(environment(variable));
  }
  folder_ = cache_root() / digest(shell_text(key));
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    throw MachineError("cannot build in {}: {}; set ATOMVERIFY_CACHE to a writable folder",
                       cache_root().string(), error.message());
  }
}

std::optional<Module> CacheSlot::find() const {
  const auto inputs = read_list<fs::path>(folder_ / "inputs");
  const std::string name = fingerprint(inputs);
  const fs::path module = folder_ / (name + ".so");
  if (!fs::exists(module)) {
    return std::nullopt;
  }
  return Module{module,
                read_list<std::string>(folder_ / (name + ".command")),
                true,
                {},
                digest_of_sources(inputs)};
}

Module CacheSlot::keep(Module built, std::vector<fs::path> inputs,
                       fs::file_time_type started) const {
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  std::string name = fingerprint(inputs);
  const auto changed_meanwhile = [&](const fs::path& input) {
    return fs::last_write_time(input) > started;
  };
  // With the compiler and libraries alone, the compiler has not told what it read.
  const auto is_our_header = [](const fs::path& input) {
    return input.filename() == "adapter.hpp";
  };
  if (std::ranges::any_of(inputs, changed_meanwhile) ||
      std::ranges::none_of(inputs, is_our_header)) {
    name = fmt::format("once-{:08x}", std::random_device()());
  }
  write_list(folder_ / (name + ".command"), built.command);
  const fs::path module = folder_ / (name + ".so");
  write_whole(module, read_file(built.path));
  write_list(folder_ / "inputs", inputs);
  built.path = module;
  built.sources = digest_of_sources(inputs);
  return built;
}

std::string CacheSlot::fingerprint(const std::vector<fs::path>& inputs) const {
  std::string facts;
  for (const fs::path& input : inputs) {
    facts += input.string() + version_of(input);
    // The file may have been included under any tail of its path.
    fs::path tail;
    for (auto part = input.end(); --part != input.begin() && *part != "..";) {
      tail = tail.empty() ? *part : *part / tail;
      for (const fs::path& folder : search_folders_) {
        std::error_code unknown;
        facts += fs::exists(folder / tail, unknown) ? '+' : '-';
      }
    }
  }
  return digest(facts);
}

}  // namespace atomverify
