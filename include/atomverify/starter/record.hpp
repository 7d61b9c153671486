// What the program that `verify init` builds tells of each trial: one guess, on one type, on one
// thread. It only observes; src/starter/readings.cpp judges.
#pragma once

#include "atomverify/module/vocabulary.hpp"

namespace atomverify::starter {

/// Whether the gate could call the function with all the values of the cell's type.
enum class Fit : std::uint8_t { fits, not_a_number, other_size, narrow_operand };

/// `value` is a result that an adapter may return as it is, and `flag` any other number.
enum class ResultKind : std::uint8_t { nothing, value, flag, other };

enum class Ending : std::uint8_t { returned, crashed, timed_out, not_covered };

/// One call. Values are the bits of the cell's type.
struct Sample {
  std::uint64_t old, first, second;
  std::uint64_t stored, result, first_afterwards, second_afterwards;
  /// The result as a condition.
  bool flag;
  bool neighbours_intact;
};

/// The first samples have small positive values, on which all honest readings of a name agree. The
/// others use every bit, to show the types for which a macro was not written.
inline constexpr int small_samples = 8;
inline constexpr int all_samples = 13;

struct Record {
  Fit fit;
  ValueType type;
  char cxx_type[24];
  /// The function takes a struct that holds the value.
  bool wrapped;
  ResultKind result_kind;
  unsigned result_size;
  Ending ending;
  int sample_count;
  Sample samples[all_samples];
};

}  // namespace atomverify::starter
