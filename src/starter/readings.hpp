// Which operation, if any, explains what a guess did on one thread.
#pragma once

#include <variant>

#include "atomverify/starter/record.hpp"
#include "starter/guesses.hpp"

namespace atomverify::starter {

/// What the adapter's lambda makes of the call's result.
enum class Result : std::uint8_t {
  dropped,
  old_value,
  new_value,
  swapped,      ///< True or not zero if the CAS took place.
  not_swapped,  ///< Zero if it did.
};

struct Reading {
  Operation operation{};
  Result result = Result::dropped;
  bool desired_first = false;
  /// A CAS leaves what it found in `expected`.
  bool updates_expected = false;
  /// What it does that its name does not lead one to expect, and so may be a fault.
  std::string surprise;
};

/// Why no reading agrees.
struct Disagreement {
  std::string text;
  /// False if the function cannot be listed for a reason that is no fault of its own.
  bool may_be_fault = true;
};

std::variant<Reading, Disagreement> reading_of(const Guess& guess, const Record& record);

}  // namespace atomverify::starter
