// Finds out how a library's headers compile: on which backend, with which folders, and as C or C++.
#pragma once

#include "adapter/subject.hpp"
#include "starter/guesses.hpp"
#include "starter/starter.hpp"

namespace atomverify::starter {

struct Library {
  std::vector<std::string> headers;
  /// The user's, and those that the headers turned out to need.
  AdapterOptions options;
  /// Always a host toolchain's, since the trials run here.
  BuildTarget target;
  bool needs_c_linkage = false;
  /// The headers use words of C that C++ lacks.
  bool is_c11 = false;

  /// The lines that include the headers from a file in `folder`; by absolute paths if that is
  /// empty.
  [[nodiscard]] std::string includes(const std::filesystem::path& folder = {}) const;

  /// Writes the source to `file`, and returns the options that compile it.
  [[nodiscard]] AdapterOptions options_for(const std::string& source,
                                           const std::filesystem::path& file) const;
};

struct Survey {
  Library library;
  std::vector<Guess> guesses;
  Omissions omissions;
};

/// Throws Error if the headers cannot be read, or do not compile.
Survey survey(const StarterRequest& request);

}  // namespace atomverify::starter
