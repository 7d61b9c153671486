// Reads what a compiler or a linker said.
#pragma once

#include <string>
#include <vector>

#include "system/errors.hpp"

namespace atomverify {

/// The compiler or the linker refused the code.
class BuildError : public Error {
 public:
  BuildError(const std::string& message, std::string said)
      : Error("{}", message), diagnostics(std::move(said)) {}

  /// All that it said.
  std::string diagnostics;
};

/// Leads with the adapter's line that caused the first error, then describes the diagnostics.
std::string explain_build_error(const std::string& adapter, const std::string& source,
                                const std::string& diagnostics);

/// The first error, all that is missing with the remedy, and the start of the compiler's words.
std::string describe_diagnostics(const std::string& diagnostics);

// Each name comes once, in the order of its first mention.
std::vector<std::string> missing_headers(const std::string& diagnostics);
std::vector<std::string> undeclared_names(const std::string& diagnostics);
std::vector<std::string> undefined_symbols(const std::string& diagnostics);

}  // namespace atomverify
