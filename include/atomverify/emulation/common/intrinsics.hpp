// The intrinsics on bits and numbers that device code has beyond the C library.
#pragma once

#include "atomverify/emulation/common/system_headers.hpp"

namespace atomverify::emulation {

template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

constexpr unsigned long long join_words(unsigned high, unsigned low) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_BIT_CAST(name, From, To) \
  inline To name(From value) { return atomverify::emulation::bit_cast<To>(value); }
ATOMVERIFY_BIT_CAST(__float_as_int, float, int)
ATOMVERIFY_BIT_CAST(__float_as_uint, float, unsigned)
ATOMVERIFY_BIT_CAST(__int_as_float, int, float)
ATOMVERIFY_BIT_CAST(__uint_as_float, unsigned, float)
ATOMVERIFY_BIT_CAST(__double_as_longlong, double, long long)
ATOMVERIFY_BIT_CAST(__longlong_as_double, long long, double)

inline int __double2hiint(double value) {
  return static_cast<int>(__double_as_longlong(value) >> 32);
}
inline int __double2loint(double value) { return static_cast<int>(__double_as_longlong(value)); }
inline double __hiloint2double(int high, int low) {
  return atomverify::emulation::bit_cast<double>(atomverify::emulation::join_words(high, low));
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline unsigned long long __brevll(unsigned long long bits) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) {
    reversed = reversed << 1 | (bits >> bit & 1);
  }
  return reversed;
}
inline unsigned __brev(unsigned bits) { return static_cast<unsigned>(__brevll(bits) >> 32); }

/// Each of the selector's low four nibbles picks one of the eight bytes.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const auto bytes = atomverify::emulation::join_words(high, low);
  unsigned result = 0;
  for (int place = 0; place < 4; ++place) {
    const unsigned picked = selector >> 4 * place & 7;
    result |= static_cast<unsigned>(bytes >> 8 * picked & 0xFF) << 8 * place;
  }
  return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(atomverify::emulation::join_words(high, low) << shift % 32 >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(atomverify::emulation::join_words(high, low) >> shift % 32);
}

inline int __mulhi(int a, int b) { return static_cast<int>(int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(uint64_t{a} * b >> 32);
}

namespace atomverify::emulation {

/// A number wins over NaN.
template <class T>
T smaller(T a, T b) {
  return b < a || a != a ? b : a;
}
template <class T>
T larger(T a, T b) {
  return b > a || a != a ? b : a;
}

/// Converts a whole number as a GPU does, where C++ leaves it undefined: out of range it
/// saturates, and NaN gives 0 from a float to 32 bits, else the top bit alone.
template <class Integer, class Float>
Integer saturate(Float whole) {
  using Unsigned = std::make_unsigned_t<Integer>;
  constexpr Unsigned top_bit = ~(~Unsigned{0} >> 1);
  constexpr auto lowest = static_cast<Integer>(std::is_signed_v<Integer> ? top_bit : 0);
  constexpr Integer highest = ~lowest;
  if (whole != whole) {
    return static_cast<Integer>(sizeof(Integer) == 4 && sizeof(Float) == 4 ? 0 : top_bit);
  }
  if (whole >= static_cast<Float>(highest)) {
    return highest;
  }
  return whole <= static_cast<Float>(lowest) ? lowest : static_cast<Integer>(whole);
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_MIN_MAX(prefix, Result, A, B)                                               \
  inline Result prefix##min(A a, B b) { return atomverify::emulation::smaller<Result>(a, b); } \
  inline Result prefix##max(A a, B b) { return atomverify::emulation::larger<Result>(a, b); }
#define ATOMVERIFY_MIXED_MIN_MAX(Weak, Strong) \
  ATOMVERIFY_MIN_MAX(, Weak, Weak, Weak)       \
  ATOMVERIFY_MIN_MAX(, Strong, Weak, Strong)   \
  ATOMVERIFY_MIN_MAX(, Strong, Strong, Weak)   \
  ATOMVERIFY_MIN_MAX(, Strong, Strong, Strong)
ATOMVERIFY_MIXED_MIN_MAX(int, unsigned)
ATOMVERIFY_MIXED_MIN_MAX(long, unsigned long)
ATOMVERIFY_MIXED_MIN_MAX(long long, unsigned long long)
ATOMVERIFY_MIXED_MIN_MAX(float, double)
ATOMVERIFY_MIN_MAX(u, unsigned, unsigned, unsigned)
ATOMVERIFY_MIN_MAX(ll, long long, long long, long long)
ATOMVERIFY_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
#undef ATOMVERIFY_MIXED_MIN_MAX
#undef ATOMVERIFY_MIN_MAX

#define ATOMVERIFY_TO_INTEGER(name, Float, Integer, round)         \
  inline Integer name(Float value) {                               \
    return atomverify::emulation::saturate<Integer>(round(value)); \
  }
#define ATOMVERIFY_CONVERSIONS(Float, name, Integer)                    \
  ATOMVERIFY_TO_INTEGER(__##Float##2##name##_rn, Float, Integer, rint)  \
  ATOMVERIFY_TO_INTEGER(__##Float##2##name##_rz, Float, Integer, trunc) \
  ATOMVERIFY_TO_INTEGER(__##Float##2##name##_ru, Float, Integer, ceil)  \
  ATOMVERIFY_TO_INTEGER(__##Float##2##name##_rd, Float, Integer, floor) \
  inline Float __##name##2##Float##_rn(Integer value) { return static_cast<Float>(value); }
ATOMVERIFY_CONVERSIONS(float, int, int)
ATOMVERIFY_CONVERSIONS(float, uint, unsigned)
ATOMVERIFY_CONVERSIONS(float, ll, long long)
ATOMVERIFY_CONVERSIONS(float, ull, unsigned long long)
ATOMVERIFY_CONVERSIONS(double, int, int)
ATOMVERIFY_CONVERSIONS(double, uint, unsigned)
ATOMVERIFY_CONVERSIONS(double, ll, long long)
ATOMVERIFY_CONVERSIONS(double, ull, unsigned long long)
#undef ATOMVERIFY_CONVERSIONS
#undef ATOMVERIFY_TO_INTEGER

inline float __double2float_rn(double value) { return static_cast<float>(value); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fsqrt_rn(float value) { return sqrtf(value); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __dsqrt_rn(double value) { return sqrt(value); }

// Libraries keep their atomics beside wrappers of these. C23 has all but sincospi, and so has a
// recent glibc.
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
inline double sinpi(double x) { return sin(M_PI * remainder(x, 2.0)); }
inline double cospi(double x) { return cos(M_PI * remainder(x, 2.0)); }
inline float sinpif(float x) { return static_cast<float>(sinpi(x)); }
inline float cospif(float x) { return static_cast<float>(cospi(x)); }
#endif
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 42
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#endif
inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
