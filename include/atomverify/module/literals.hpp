// The operands that a module also gives as literals. The harness must ask for just these.
#pragma once

#include "atomverify/module/vocabulary.hpp"

namespace atomverify {

inline constexpr int max_literals = 6;

struct Literals {
  int count = 0;
  long long a[max_literals] = {};
  long long b[max_literals] = {};
};

ATOMVERIFY_FUNCTION constexpr Literals literals_for(Operation operation, ValueType type) {
  // An immediate operand has 32 bits at most. Cut to those, with its sign or without, this is
  // another.
  constexpr long long too_long = 3LL << 31;
  const int if_long = size_of(type) >= 8 && type != ValueType::f64 ? 1 : 0;
  const int high_bit = size_of(type) == 1 ? 64 : size_of(type) == 2 ? 1 << 10 : 1 << 20;
  switch (operation) {
    case Operation::add:
    case Operation::sub: return {5 + if_long, {1, -1, 0, 2, high_bit, too_long}};
    case Operation::mul: return {2, {2, -1}};
    case Operation::min:
    case Operation::max: return {2, {0, 1}};
    case Operation::bit_and: return {3 + if_long, {0, ~1, ~high_bit, ~too_long}};
    case Operation::bit_or:
    case Operation::bit_xor: return {3 + if_long, {1, -1, high_bit, too_long}};
    case Operation::exch:
    case Operation::store: return {3 + if_long, {0, 1, -1, too_long}};
    case Operation::inc_wrap:
    case Operation::dec_wrap: return {1, {7}};
    case Operation::cas:
    case Operation::cas_weak:
      return {4 + if_long, {0, 1, -1, 2, too_long}, {1, 0, 2, 2, -too_long}};
    default: return {};
  }
}

/// For a float type, `number` is 0 or a power of two of either sign.
ATOMVERIFY_FUNCTION constexpr Bits literal_bits(ValueType type, long long number) {
  const int width = 8 * size_of(type);
  const int exponent_bits = type == ValueType::f64                              ? 11
                            : type == ValueType::f32 || type == ValueType::bf16 ? 8
                            : type == ValueType::f16                            ? 5
                                                                                : 0;
  if (exponent_bits == 0 || number == 0) {
    return static_cast<Bits>(number) << (128 - width) >> (128 - width);
  }
  Bits exponent = (number < 0 ? Bits{3} : Bits{1}) << (exponent_bits - 1);
  for (; number % 2 == 0; number /= 2) {
    ++exponent;
  }
  return (exponent - 1) << (width - 1 - exponent_bits);
}

}  // namespace atomverify
