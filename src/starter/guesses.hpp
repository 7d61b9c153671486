// Guesses which operation a function is, and how an adapter would call it.
#pragma once

#include <optional>
#include <string>

#include "starter/declarations.hpp"

namespace atomverify::starter {

struct Guess {
  /// An adapter's line, such as `ops.add<int>(...);`.
  std::string line;
  /// Why it might not compile or not mean that. Empty if the guess is safe.
  std::string_view doubt;
};

/// Nothing if the name suggests no atomic operation.
std::optional<Guess> guess_for(const Declaration& function);

}  // namespace atomverify::starter
