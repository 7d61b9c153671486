// The instructions that only compute: each is a row of a table, with a pure function.
#pragma once

#include <span>

#include "ptx/qualifiers.hpp"

namespace atomverify::ptx {

/// The source operands in order, then the carry flag if the instruction reads it. Bits above an
/// operand's type mean nothing.
struct Inputs {
  Word a = 0;
  Word b = 0;
  Word c = 0;
  Word d = 0;
};

struct Outputs {
  Word value = 0;
  /// The carry flag, or the `q` of `p|q`.
  Word second = 0;
};

using Compute = Outputs (*)(const Qualifiers&, const Inputs&);

/// It lists only what `compute` heeds. Which combinations are legal is for ptxas to say.
struct Arithmetic {
  std::string_view opcode;
  Types types;
  Modifiers modifiers;
  /// Without the predicate that `setp.and` and its like take.
  std::size_t sources;
  Compute compute;
  Types source_types = "none";
};

std::span<const Arithmetic> integer_arithmetic();
/// With conversions, and comparisons of every type.
std::span<const Arithmetic> float_arithmetic();

/// Null if no row has the opcode with all of these qualifiers.
const Arithmetic* find_arithmetic(std::string_view opcode, const Qualifiers& qualifiers);

/// Makes an operation on one value work on both halves of a packed type too.
template <Word (*operation)(const Qualifiers&, const Inputs&)>
Outputs elementwise(const Qualifiers& qualifiers, const Inputs& in) {
  if (!is_packed(qualifiers.type)) {
    return {truncated(operation(qualifiers, in), qualifiers.type)};
  }
  const Qualifiers half{qualifiers.modifiers, element_of(qualifiers.type)};
  return {(operation(half, in) & 0xFFFF) |
          (operation(half, {in.a >> 16, in.b >> 16, in.c >> 16}) & 0xFFFF) << 16};
}

/// What `atom`, `red` and `redux` make of one element. `compared` is only for a CAS.
Bits combine(const Qualifiers& qualifiers, Bits old, Bits operand, Bits compared = 0);

}  // namespace atomverify::ptx
