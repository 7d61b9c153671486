// The host's side of differential.cu, where an expression does not suffice. It goes bit by bit, as
// the ISA's pseudocode does, or through the host's own floats and the toolkit's conversions.
#pragma once

template <class T>
auto widened(T value) {
  return static_cast<std::conditional_t<sizeof(T) == 8, f64, f32>>(value);
}

/// A narrow NaN is the canonical one.
template <class T>
u64 bits(T value) {
  if constexpr (!std::is_integral_v<T> && sizeof(T) < 8) {
    if (std::isnan(widened(value))) {
      return (1ULL << (8 * sizeof value - 1)) - 1;
    }
  }
  return raw(value);
}

template <class T, class Operation>
auto under(int mode, T x, T y, T z, Operation operation) {
  const volatile T first = x, second = y, third = z;
  std::fesetround(mode);
  const volatile auto result = operation(first, second, third);
  std::fesetround(FE_TONEAREST);
  return +result;
}

/// Cut short, with a last bit that tells whether anything was lost.
inline f32 fused(f32 x, f32 y, f32 z) {
  std::feclearexcept(FE_INEXACT);
  const f32 cut =
      under(FE_TOWARDZERO, x, y, z, [](f32 p, f32 q, f32 r) { return std::fma(p, q, r); });
  return as<f32>(raw(cut) | (std::fetestexcept(FE_INEXACT) != 0));
}

inline f32 flush(f32 x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.F, x) : x; }
inline f32 saturated(f32 x) { return x > 0 ? std::min(x, 1.F) : 0; }
inline f32 rectified(f32 x) { return x <= 0 ? 0 : x; }
/// The magnitude, and never a signalling NaN.
inline f32 quiet(f32 x) { return x != x ? NAN : std::abs(x); }

template <class T>
T least(T x, T y) {
  return y != y || x < y || (x == y && std::signbit(x)) ? x : y;
}

template <class T>
u32 below(u64 a, u64 b) {
  return widened(as<T>(a)) < widened(as<T>(b));
}

template <class T, class Float>
T clamped(Float x) {
  using Limits = std::numeric_limits<T>;
  if (x != x) {
    return sizeof(T) == 8 || sizeof(Float) == 8 ? T(1ULL << (8 * sizeof(T) - 1)) : 0;
  }
  return x <= Float(Limits::min())   ? Limits::min()
         : x >= Float(Limits::max()) ? Limits::max()
                                     : T(x);
}

template <class T, class Operation>
u64 on_halves(u64 a, u64 b, u64 c, Operation operation) {
  return bits(operation(as<T>(a), as<T>(b), as<T>(c))) |
         bits(operation(as<T>(a >> 16), as<T>(b >> 16), as<T>(c >> 16))) << 16;
}

template <class T>
T chain_of_sums(T a, T b, T c) {
  const u128 second = u128(c) + a + (T(a + b) < a);
  return T(second + (second >> 8 * sizeof(T)));
}

template <class T>
T chain_of_differences(T a, T b, T c) {
  const s128 second = s128(c) - a - (a < b);
  return T(second - (second < 0));
}

template <class T>
int top_bit(T x) {
  int bit = 8 * sizeof(T) - 1;
  while (bit >= 0 && (x >> bit & 1) == (s128(x) < 0)) {
    --bit;
  }
  return bit;
}

template <class T>
T field_of(T x, u64 position, u64 length) {
  constexpr u64 top = 8 * sizeof(T) - 1;
  const u64 sign =
      std::is_signed_v<T> && length > 0 ? x >> std::min(position + length - 1, top) & 1 : 0;
  u64 field = 0;
  for (u64 i = 0; i <= top; ++i) {
    field |= (i < length && position + i <= top ? x >> (position + i) & 1 : sign) << i;
  }
  return T(field);
}

inline u64 inserted(u64 field, u64 into, u64 position, u64 length) {
  std::bitset<64> result(into);
  for (u64 i = 0; i < length && position + i < 64; ++i) {
    result[position + i] = field >> i & 1;
  }
  return result.to_ullong();
}

template <int width>
u64 reversed(u64 word) {
  std::string digits = std::bitset<width>(word).to_string();
  std::reverse(digits.begin(), digits.end());
  return std::bitset<width>(digits).to_ullong();
}

template <class T>
s64 low_24(T x) {
  return field_of(x, 0, 24);
}

template <class A, class B>
u32 dot(A a, int width, B b, u64 sum) {
  for (int i = 0; i < 32 / width; ++i) {
    sum += s64(field_of(a, width * i, width)) * s64(field_of(b, 8 * i, 8));
  }
  return u32(sum);
}

inline int nth_bit(u64 mask, int base, int offset) {
  if (offset == 0) {
    return mask >> base & 1 ? base : -1;
  }
  for (int count = std::abs(offset); base >= 0 && base < 32; base += offset > 0 ? 1 : -1) {
    if (mask >> base & 1 && --count == 0) {
      return base;
    }
  }
  return -1;
}

inline u32 permuted(u64 a, u64 b, u32 selectors) {
  const auto bytes = as<std::array<s8, 8>>(b << 32 | u32(a));
  std::array<s8, 4> picked{};
  for (s8& byte : picked) {
    byte = selectors & 8 ? bytes[selectors & 7] >> 7 : bytes[selectors & 7];
    selectors >>= 4;
  }
  return u32(raw(picked));
}
