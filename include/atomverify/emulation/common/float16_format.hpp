// Conversions to and from the 16-bit floats, rounded once, to nearest with ties to even.
#pragma once

#include "atomverify/emulation/common/bit_intrinsics.hpp"
#include "atomverify/emulation/common/system_headers.hpp"

namespace atomverify::emulation {

/// IEEE binary16 has 10 fraction bits and bfloat16 has 7.
template <int fraction_bits>
class Float16Format {
 public:
  static float decode(uint16_t bits) {
    const int field = (bits & infinity) >> fraction_bits;
    const int fraction = bits & (hidden_bit - 1);
    float magnitude = fraction == 0 ? INFINITY : NAN;
    if ((bits & infinity) != infinity) {
      magnitude = field == 0 ? ldexpf(static_cast<float>(fraction), least_exponent)
                             : ldexpf(static_cast<float>(hidden_bit + fraction),
                                      least_exponent + field - 1);
    }
    return (bits & sign_bit) != 0 ? -magnitude : magnitude;
  }

  static uint16_t encode(double value) {
    if (value != value) {
      return canonical_nan;
    }
    // Infinity reads as 2^1024 here, and overflows like any other large number.
    const auto bits = bit_cast<uint64_t>(value);
    const int field = static_cast<int>(bits >> 52 & 0x7FF);
    const uint64_t significand = field == 0 ? 0 : (bits & ~0ULL >> 12) | 1ULL << 52;
    return round(bits >> 63 != 0, significand, field - 1075);
  }

  /// Not by way of double, which would round a 64-bit integer twice.
  template <class Integer>
  static uint16_t encode_integer(Integer value) {
    const auto bits = static_cast<uint64_t>(value);
    const bool negative = std::is_signed_v<Integer> && bits >> 63 != 0;
    return round(negative, negative ? -bits : bits, 0);
  }

 private:
  static constexpr int sign_bit = 0x8000;
  static constexpr int hidden_bit = 1 << fraction_bits;
  static constexpr int infinity = sign_bit - hidden_bit;
  static constexpr uint16_t canonical_nan = 0x7FFF;
  /// The smallest subnormal is 2 to this power.
  static constexpr int least_exponent = 2 - (1 << (14 - fraction_bits)) - fraction_bits;

  /// Encodes significand * 2^exponent.
  static uint16_t round(bool negative, uint64_t significand, int exponent) {
    const int sign = negative ? sign_bit : 0;
    if (significand == 0) {
      return static_cast<uint16_t>(sign);
    }
    const int leading_zeros = __builtin_clzll(significand);
    significand <<= leading_zeros;
    exponent -= leading_zeros;

    const int normal_unit = exponent + 63 - fraction_bits;
    const int unit = normal_unit > least_exponent ? normal_unit : least_exponent;
    const int dropped = unit - exponent;
    if (dropped > 64) {
      return static_cast<uint16_t>(sign);
    }
    constexpr uint64_t tie = 1ULL << 63;
    const uint64_t rest = significand << (64 - dropped);
    const int kept = static_cast<int>(significand >> 1 >> (dropped - 1));
    const bool up = rest > tie || (rest == tie && kept % 2 != 0);
    // The hidden bit, and a carry out of the fraction, add to the exponent field.
    const int magnitude = ((unit - least_exponent) << fraction_bits) + kept + (up ? 1 : 0);
    return static_cast<uint16_t>(sign | (magnitude < infinity ? magnitude : infinity));
  }
};

}  // namespace atomverify::emulation
