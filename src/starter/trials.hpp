// Compiles all the guesses into one program, and runs each on one thread.
#pragma once

#include "starter/library.hpp"
#include "starter/readings.hpp"

namespace atomverify::starter {

/// One way to call a guess, on one type.
struct Trial {
  const Guess* guess = nullptr;
  const Call* call = nullptr;
  /// As the adapter is to list it. Empty if only running it would have told.
  std::string type;
  /// The call needs a cast from the value to the struct that holds it.
  bool wrapped = false;
  bool returns_value = false;
  /// Not empty if it compiles but does not link: a name that the linker missed.
  std::string undefined;
  std::variant<Disagreement, Reading> outcome{Disagreement{"it does not compile as called", false}};
};

/// In the order of the guesses, to which they point. Throws Error if the program does not build
/// for a reason that lies in no guess.
std::vector<Trial> try_guesses(const std::vector<Guess>& guesses, const Library& library);

/// The call's text with its blanks filled in. Its operands are `v`, or `expected` and `desired`.
std::string spelled(const Trial& trial, const std::string& type, const std::string& pointer,
                    bool desired_first = false);

}  // namespace atomverify::starter
