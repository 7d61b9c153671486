// What the vendors' 16-bit float types have in common. Arithmetic goes through float, which has
// enough bits that rounding its result again gives the correctly rounded one.
#pragma once

#include "atomverify/emulation/common/intrinsics.hpp"
#include "atomverify/module/narrow_float.h"

namespace atomverify::emulation {

/// `Raw` is the vendor's struct that holds the bits in `x`.
template <int fraction_bits, class Raw>
struct Float16 {
  Float16() = default;
  constexpr Float16(const Raw& raw) : data(raw.x) {}
  Float16(double value) : data(encode(value)) {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Float16(Integer value) : data(encode(static_cast<long double>(value))) {}

  operator Raw() const { return {data}; }
  operator float() const { return atomverify_widen(data, fraction_bits); }

  uint16_t data;

 private:
  /// Rounds once: the float between is made odd if it is inexact, so it cannot pass for a tie.
  static uint16_t encode(long double exact) {
    constexpr uint16_t canonical_nan = 0x7FFF;
    auto single = static_cast<float>(exact);
    if (single != exact && bit_cast<uint32_t>(single) % 2 == 0) {
      single = nextafterf(single, exact > single ? INFINITY : -INFINITY);
    }
    return exact != exact ? canonical_nan : atomverify_narrow(single, fraction_bits);
  }
};

}  // namespace atomverify::emulation

#define ATOMVERIFY_FLOAT16_OPERATOR(T, op)                                      \
  inline T operator op(const T& a, const T& b) { return float{a} op float{b}; } \
  inline T& operator op##=(T & a, const T & b) { return a = a op b; }

#define ATOMVERIFY_FLOAT16_COMPARISON(T, name, op) \
  inline bool name(const T& a, const T& b) { return float{a} op float{b}; }

// clang-format off
#define ATOMVERIFY_FLOAT16_OPERATORS(T)                          \
  ATOMVERIFY_FLOAT16_OPERATOR(T, +)                              \
  ATOMVERIFY_FLOAT16_OPERATOR(T, -)                              \
  ATOMVERIFY_FLOAT16_OPERATOR(T, *)                              \
  ATOMVERIFY_FLOAT16_OPERATOR(T, /)                              \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator==, ==)               \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator!=, !=)               \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator<, <)                 \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator<=, <=)               \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator>, >)                 \
  ATOMVERIFY_FLOAT16_COMPARISON(T, operator>=, >=)               \
  inline T operator+(const T& a) { return a; }                   \
  inline T operator-(const T& a) { return -float{a}; }           \
  inline T& operator++(T& a) { return a += T(1); }               \
  inline T& operator--(T& a) { return a -= T(1); }               \
  inline T operator++(T& a, int) { T old = a; ++a; return old; } \
  inline T operator--(T& a, int) { T old = a; --a; return old; }

/// T, its bits T##_raw, its pair T##2, and their intrinsics. `name` is how conversions spell T.
#define ATOMVERIFY_FLOAT16_TYPE(T, name, fraction_bits)                                         \
  struct T##_raw { unsigned short x; };                                                         \
  struct T : atomverify::emulation::Float16<fraction_bits, T##_raw> { using Float16::Float16; };\
  struct alignas(4) T##2 {                                                                      \
    T x, y;                                                                                     \
    T##2() = default;                                                                           \
    constexpr T##2(const T& low, const T& high) : x(low), y(high) {}                            \
  };                                                                                            \
                                                                                                \
  inline T __float2##name(float value) { return value; }                                        \
  inline T __float2##name##_rn(float value) { return value; }                                   \
  inline T __double2##name(double value) { return value; }                                      \
  inline T __int2##name##_rn(int value) { return value; }                                       \
  inline float __##name##2float(T value) { return value; }                                      \
  ATOMVERIFY_BIT_CAST(__##name##_as_short, T, short)                                            \
  ATOMVERIFY_BIT_CAST(__##name##_as_ushort, T, unsigned short)                                  \
  ATOMVERIFY_BIT_CAST(__short_as_##name, short, T)                                              \
  ATOMVERIFY_BIT_CAST(__ushort_as_##name, unsigned short, T)                                    \
                                                                                                \
  inline T __hadd(T a, T b) { return float{a} + float{b}; }                                     \
  inline T __hsub(T a, T b) { return float{a} - float{b}; }                                     \
  inline T __hmul(T a, T b) { return float{a} * float{b}; }                                     \
  inline T __hdiv(T a, T b) { return float{a} / float{b}; }                                     \
  inline T __hneg(T a) { return -float{a}; }                                                    \
  inline T __habs(T a) { return fabsf(a); }                                                     \
  inline T __hmin(T a, T b) { return atomverify::emulation::smaller<float>(a, b); }             \
  inline T __hmax(T a, T b) { return atomverify::emulation::larger<float>(a, b); }              \
  inline bool __hisnan(T a) { return isnan(float{a}); }                                         \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __heq, ==)                                                   \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __hneu, !=)                                                  \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __hlt, <)                                                    \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __hle, <=)                                                   \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __hgt, >)                                                    \
  ATOMVERIFY_FLOAT16_COMPARISON(T, __hge, >=)                                                   \
  inline bool __hne(T a, T b) { return __hlt(a, b) || __hgt(a, b); }                            \
                                                                                                \
  inline T##2 make_##name##2(T low, T high) { return {low, high}; }                             \
  inline T##2 __halves2##name##2(T low, T high) { return {low, high}; }                         \
  inline T##2 __floats2##name##2_rn(float low, float high) { return {low, high}; }              \
  inline T##2 __##name##2##name##2(T both) { return {both, both}; }                             \
  inline T __low2##name(T##2 pair) { return pair.x; }                                           \
  inline T __high2##name(T##2 pair) { return pair.y; }                                          \
  inline float __low2float(T##2 pair) { return pair.x; }                                        \
  inline float __high2float(T##2 pair) { return pair.y; }                                       \
  inline T##2 __hadd2(T##2 a, T##2 b) { return {__hadd(a.x, b.x), __hadd(a.y, b.y)}; }          \
  inline T##2 __hsub2(T##2 a, T##2 b) { return {__hsub(a.x, b.x), __hsub(a.y, b.y)}; }          \
  inline T##2 __hmul2(T##2 a, T##2 b) { return {__hmul(a.x, b.x), __hmul(a.y, b.y)}; }          \
  inline T##2 __hmin2(T##2 a, T##2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }          \
  inline T##2 __hmax2(T##2 a, T##2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
// clang-format on

/// An atomic function that adds on T, where `add` is __hadd or __hadd2.
#define ATOMVERIFY_FLOAT16_ATOMIC_ADD(name, T, add)                                            \
  inline T name(T* address, T value) {                                                         \
    return atomverify::emulation::update(address, [value](T old) { return add(old, value); }); \
  }
