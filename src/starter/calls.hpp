// Turns a declaration into a call, by finding the cell and the operands among its parameters.
#pragma once

#include <variant>

#include "starter/arguments.hpp"
#include "starter/guesses.hpp"

namespace atomverify::starter {

/// A guess, with what chooses among overloads.
struct Candidate {
  Guess guess;
  int extra_arguments = 0;
  /// Lower is better.
  int rank = 0;
  std::optional<Argument> policy;
};

/// The reason is empty if nothing suggests that the function is an atomic operation after all.
struct Refusal {
  std::string reason;
};

/// How a member function is reached, such as `$p->` on the cell `lib::atomic<$T>`.
struct Receiver {
  std::string type;
  std::string text;
  std::string cell;
};

/// The call's `types` and `value` are left to the caller, who knows the function's siblings.
std::variant<Candidate, Refusal> candidate_for(const Function& function, const Meaning& meaning,
                                               const Arguments& arguments,
                                               const std::optional<Receiver>& receiver = {});

}  // namespace atomverify::starter
