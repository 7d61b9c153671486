// Which of a header's functions to try as atomic operations, and how to call them.
#pragma once

#include <optional>

#include "starter/declarations.hpp"
#include "starter/names.hpp"

namespace atomverify::starter {

/// In its texts, `$T` stands for the type tried, `$p` for a pointer to the cell, and `$1` and `$2`
/// for the operands.
struct Call {
  std::string text;
  /// What `$p` points to: a number, or a struct that holds one.
  std::string cell = "$T";
  /// The type of the number in such a struct, if it is known.
  std::string value = "$T";
  /// The declared type of the operands, if it is known.
  std::string operand;
  /// The types to try as `$T`. It has one empty name if the call has no `$T`.
  Words types{""};
};

struct Guess {
  /// With its scope.
  std::string name;
  /// Its operation has as many operands as the call.
  Meaning meaning;
  Call call;
  /// A macro does not say what it takes. These are tried if `call` fails.
  std::vector<Call> other_calls;
  bool is_macro = false;
  /// Of a CAS: its first operand has a name such as `expected`.
  bool names_expected_first = false;
  /// The policy, order and scope that were chosen for it.
  Words choices;
};

/// The names that the adapter does not list, by the reason.
using Omissions = std::map<std::string, std::set<std::string>>;

/// The guesses belong to one implementation, since two may not be meant to mix.
std::vector<Guess> guesses_for(const Declarations& declarations, Omissions& omissions);

}  // namespace atomverify::starter
