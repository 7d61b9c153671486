#include "adapter/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "system/digest.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

bool is_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

/// The assembler's .incbin and .include, and a precompiled header of g++.
bool reads_unseen_files(std::string_view preprocessed) {
  std::string squeezed;
  for (const unsigned char letter : preprocessed) {
    if (letter == '"' && squeezed.ends_with('"')) {
      squeezed.pop_back();
    } else if (letter > ' ') {
      squeezed += static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
  }
  return std::ranges::any_of(
      std::array{".incbin", ".include\"", ".include\\", "pch_preprocess"},
      [&](const char* sign) { return squeezed.find(sign) != std::string::npos; });
}

/// What __TIME__ and __DATE__ expand to.
bool is_time_or_date(std::string_view text) {
  return (text.size() == 8 && text[2] == ':' && text[5] == ':') ||
         (text.size() == 11 && text[3] == ' ' && text.substr(6, 3) == " 20");
}

/// A compiler is too large to read on every run, and is never edited within a tick of the clock.
std::string version_of(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) == 0 && facts.st_size > 1 << 20) {
    return fmt::format("{} {}.{}", facts.st_ino, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
  }
  return digest(read_file(file));
}

/// The program that starts each line is given by its path.
std::vector<std::string> words_of_listing(const std::string& listing) {
  std::vector<std::string> words;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream rest(line.starts_with("#$") ? line.substr(2) : line);
    const std::size_t first = words.size();
    for (std::string word; rest >> std::quoted(word);) {
      words.push_back(words.size() == first ? find_program(word).value_or(word).string() : word);
    }
  }
  return words;
}

}  // namespace

Digests digests_of_preprocessed(std::string_view text, const fs::path& directory) {
  std::set<std::string> names;
  std::string code;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    const bool is_marker = line.starts_with("# ");
    if (line.find('"') == std::string::npos) {
      code += line;
      continue;
    }
    std::istringstream rest(line);
    for (std::string before, literal; std::getline(rest, before, '"');) {
      if (rest.eof() || !(rest.unget() >> std::quoted(literal))) {
        literal.clear();
      }
      if (is_marker) {
        names.insert(literal);
      } else {
        // A literal that is a file's name comes from __FILE__.
        code += names.contains(literal) || is_time_or_date(literal) ? before : before + literal;
      }
    }
  }
  Files files;
  for (const std::string& name : names) {
    files.insert(directory / name);
  }
  return {reads_unseen_files(text) ? std::nullopt : std::optional(digest(text)),
          digest(code) + digest_of_files(files)};
}

Digests digests_of_dry_run(const std::string& listing, const std::string& second_listing,
                           const fs::path& directory) {
  const std::vector<std::string> words = words_of_listing(listing);
  const std::vector<std::string> again = words_of_listing(second_listing);
  if (words.empty() || words.size() != again.size()) {
    return {};
  }
  std::string key;
  std::string options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    // C++ modules and profiles are read from folders that no tool lists.
    if (word.starts_with("-fmodule") || word.starts_with("-fprebuilt-module") ||
        word.starts_with("-fprofile-use") || word.starts_with("-fauto-profile")) {
      return {};
    }
    if (word != again[i]) {
      continue;
    }
    const fs::path named = directory / word.substr(word.starts_with('-') ? word.rfind('=') + 1 : 0);
    key += word + '\0' + (is_file(named) ? version_of(named) : "");
    options += word.starts_with('-') && word.find('/') == std::string::npos ? word : "";
  }
  return {digest(key), digest(options)};
}

Files linker_inputs_in(const std::string& listing, const fs::path& directory) {
  Files files;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    const fs::path file =
        directory / (line.ends_with(':') ? line.substr(0, line.size() - 1) : line);
    if (is_file(file)) {
      files.insert(fs::canonical(file));
    }
  }
  return files;
}

std::string digest_of_files(const Files& files) {
  std::set<std::string> digests;
  for (const fs::path& file : files) {
    if (is_file(file)) {
      digests.insert(digest(read_file(file)));
    }
  }
  return digest(fmt::format("{}", fmt::join(digests, "")));
}

Files reachable_by_include(const fs::path& source, const std::vector<std::string>& folders) {
  Files files;
  for (std::vector<fs::path> pending{source}; !pending.empty();) {
    const fs::path file = pending.back();
    pending.pop_back();
    if (!is_file(file) || !files.insert(fs::canonical(file)).second) {
      continue;
    }
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
      const std::size_t start = line.find_first_of("<\"", line.find("include", line.find('#'))) + 1;
      if (start != 0) {
        const std::string name = line.substr(start, line.find_first_of(">\"", start) - start);
        pending.push_back(file.parent_path() / name);
        for (const std::string& folder : folders) {
          pending.push_back(fs::path(folder) / name);
        }
      }
    }
  }
  return files;
}

}  // namespace atomverify
