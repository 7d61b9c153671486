// The harness's own f16 and bf16. Arithmetic on them goes through float, which is wide enough for
// that to round as if only once.
#pragma once

#include <limits>

#include "atomverify/module/narrow_float.h"
#include "atomverify/module/types.hpp"

namespace atomverify {

template <int fraction_bits>
struct NarrowFloat {
  NarrowFloat() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  explicit NarrowFloat(Number number)
      : bits(atomverify_narrow(static_cast<float>(number), fraction_bits)) {}

  operator float() const { return atomverify_widen(bits, fraction_bits); }
  NarrowFloat operator-() const { return from_bits<NarrowFloat>(bits ^ 0x8000U); }

  std::uint16_t bits;
};

using Half = NarrowFloat<10>;
using BrainFloat = NarrowFloat<7>;

template <int fraction_bits>
struct TypeName<NarrowFloat<fraction_bits>> {
  static constexpr ValueType type = fraction_bits == 10 ? ValueType::f16 : ValueType::bf16;
};

template <class T>
concept Float = is_float_type<T>;

template <class T>
concept Integer = !is_float_type<T>;

}  // namespace atomverify

template <int fraction_bits>
struct std::numeric_limits<atomverify::NarrowFloat<fraction_bits>> {
  using T = atomverify::NarrowFloat<fraction_bits>;

  static constexpr int digits = fraction_bits + 1;
  static constexpr int max_exponent = 1 << (14 - fraction_bits);
  static constexpr int min_exponent = 3 - max_exponent;

  static T denorm_min() { return of(1); }
  static T min() { return of(1 << fraction_bits); }
  static T max() { return of(infinity_bits - 1); }
  static T infinity() { return of(infinity_bits); }
  static T quiet_NaN() { return of(infinity_bits | 1 << (fraction_bits - 1)); }
  static T epsilon() { return T(1.0F / (1 << fraction_bits)); }

 private:
  static constexpr unsigned infinity_bits = 0x7FFF >> fraction_bits << fraction_bits;
  static T of(unsigned bits) { return atomverify::from_bits<T>(bits); }
};
