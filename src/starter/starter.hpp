// `verify init`: a first adapter for a library's headers.
//
// The names of the functions give guesses. Each is compiled and run on one thread, and only a
// reading that agrees with what it did is listed. So a misreading is never reported as a violation,
// and whatever is left out or may be a fault is named.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapter/subject.hpp"

namespace atomverify {

struct StarterRequest {
  /// In the order in which they are to be included.
  std::vector<std::string> headers;
  /// Where the adapter is to go; "-" for standard output.
  std::string adapter = "adapter.cpp";
  AdapterOptions options;
  /// If none, the first for which the headers compile and have atomic operations.
  std::optional<Backend> backend;
  std::string architecture;
};

struct Starter {
  std::string adapter;
  /// For the terminal: what was listed, what may be a fault, and the command to run next.
  std::string summary;
};

/// Throws Error if a header is unreadable, huge or does not compile, or if Ctags is missing.
Starter write_starter(const StarterRequest& request);

}  // namespace atomverify
