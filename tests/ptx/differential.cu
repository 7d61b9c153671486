// One source for both sides of a differential test. On the device each case runs an instruction;
// on the host it evaluates C++ that should give the same. The cases at the end are C++ on both.
//
// A case's PTX reads a16, a32, a64, the same for b and c, and the predicate p. It writes one of
// d16, d32 and d64, or the predicates q and r. Its C++ reads the words a, b and c.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cfenv>
#include <climits>
#include <cmath>
#include <cstring>
#include <limits>

#include "differential.hpp"

namespace {

using u8 = unsigned char;
using s8 = signed char;
using u16 = unsigned short;
using s16 = short;
using u32 = unsigned;
using s32 = int;
using u64 = unsigned long long;
using s64 = long long;
using u128 = unsigned __int128;
using s128 = __int128;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;

template <class T>
__host__ __device__ T as(u64 word) {
  T value;
  memcpy(static_cast<void*>(&value), &word, sizeof value);
  return value;
}

template <class T>
__host__ __device__ u64 raw(T value) {
  u64 word = 0;
  memcpy(&word, &value, sizeof value);
  return word;
}

#include "differential_reference.hpp"

// clang-format off
#ifdef __CUDA_ARCH__
#define CASE(text, reference)                                                                      \
  asm volatile("{ .reg .b16 a16, b16, c16, d16; .reg .b32 a32, b32, c32, d32;"                     \
      ".reg .b64 a64, b64, c64, d64; .reg .pred p, q, r;"                                          \
      "mov.b64 a64, %1; mov.b64 b64, %2; mov.b64 c64, %3; mov.b64 {a32, d32}, a64;"                \
      "mov.b64 {b32, d32}, b64; mov.b64 {c32, d32}, c64; mov.b32 {a16, d16}, a32;"                 \
      "mov.b32 {b16, d16}, b32; mov.b32 {c16, d16}, c32; setp.lt.s16 p, c16, 0;"                   \
      "mov.b16 d16, 0; mov.b32 d32, 0; mov.b64 d64, 0; mov.pred q, 0; mov.pred r, 0;" text ";"     \
      "cvt.u64.u16 a64, d16; cvt.u64.u32 b64, d32; or.b64 d64, d64, a64; or.b64 d64, d64, b64;"    \
      "@q or.b64 d64, d64, 1; @r or.b64 d64, d64, 2; mov.b64 %0, d64; }"                           \
      : "=l"(result) : "l"(a), "l"(b), "l"(c));                                                    \
  record(text, result);
#else
#define CASE(text, reference) record(text, bits(reference));
#endif
#define BOTH(expression) record(#expression, raw(expression));

// An instruction whose operands all have the type T, of W bits. x, y and z are their values.
#define WITH(T, cases) { [[maybe_unused]] const T x = as<T>(a), y = as<T>(b), z = as<T>(c); cases }
#define OP1(op, T, W, reference) WITH(T, CASE(op "." #T " d" #W ", a" #W, T(reference)))
#define OP2(op, T, W, reference) WITH(T, CASE(op "." #T " d" #W ", a" #W ", b" #W, T(reference)))
#define OP3(op, T, W, reference) WITH(T, CASE(op "." #T " d" #W ", a" #W ", b" #W ", c" #W, T(reference)))

#define RELATION(op, T, W, holds) WITH(T,                                                          \
  CASE("setp." op "." #T " q, a" #W ", b" #W, bool(holds))                                         \
  CASE("set." op ".u32." #T " d32, a" #W ", b" #W, (holds) ? ~0U : 0U))

#define SELECTIONS(T, W)                                                                           \
  WITH(T, CASE("selp." #T " d" #W ", a" #W ", b" #W ", p", raw(s16(c) < 0 ? x : y))                \
          CASE("slct." #T ".s32 d" #W ", a" #W ", b" #W ", c32", raw(s32(c) >= 0 ? x : y))         \
          CASE("slct.ftz." #T ".f32 d" #W ", a" #W ", b" #W ", c32", raw(flush(as<f32>(c)) >= 0 ? x : y)))

#define INTEGERS(T, W)                                                                             \
  OP2("add", T, W, a + b) OP2("sub", T, W, a - b) OP2("mul.lo", T, W, a * b)                       \
  OP2("mul.hi", T, W, u128(x) * u128(y) >> W) OP3("mad.lo", T, W, a * b + c)                       \
  OP3("mad.hi", T, W, (u128(x) * u128(y) >> W) + c) OP3("sad", T, W, c + (x < y ? b - a : a - b))  \
  OP2("div", T, W, y == 0 ? -1 : s128(x) / y) OP2("rem", T, W, y == 0 ? -1 : s128(x) % y)          \
  OP2("min", T, W, std::min(x, y)) OP2("max", T, W, std::max(x, y))                                \
  WITH(T, CASE("and.b32 b32, b32, 127; shr." #T " d" #W ", a" #W ", b32", T(s128(x) >> (b & 127)))) \
  RELATION("eq", T, W, x == y) RELATION("ne", T, W, x != y) RELATION("lt", T, W, x < y)            \
  RELATION("le", T, W, x <= y) RELATION("gt", T, W, x > y) RELATION("ge", T, W, x >= y)            \
  SELECTIONS(T, W)

#define SIGNED(T, W) OP1("abs", T, W, x < 0 ? -a : a) OP1("neg", T, W, -a)

#define LONG_INTEGERS(T, W) WITH(T,                                                                \
  CASE("add.cc." #T " d" #W ", a" #W ", b" #W "; addc.cc." #T " d" #W ", c" #W ", a" #W            \
       "; addc." #T " d" #W ", d" #W ", 0", T(chain_of_sums<u##W>(a, b, c)))                       \
  CASE("sub.cc." #T " d" #W ", a" #W ", b" #W "; subc.cc." #T " d" #W ", c" #W ", a" #W            \
       "; subc." #T " d" #W ", d" #W ", 0", T(chain_of_differences<u##W>(a, b, c)))                \
  CASE("mad.lo.cc." #T " d" #W ", a" #W ", b" #W ", c" #W "; madc.hi." #T " d" #W ", a" #W ", b" #W ", 0", \
       T((u128(x) * u128(y) + u##W(c)) >> W))                                                      \
  CASE("add.cc." #T " d" #W ", a" #W ", c" #W "; madc.lo.cc." #T " d" #W ", a" #W ", b" #W ", c" #W, \
       T(a * b + c + (u##W(a + c) < u##W(a))))                                                     \
  CASE("bfind." #T " d32, a" #W, top_bit(x))                                                       \
  CASE("bfind.shiftamt." #T " d32, a" #W, top_bit(x) < 0 ? -1 : W - 1 - top_bit(x))                \
  CASE("and.b32 b32, b32, 79; and.b32 c32, c32, 79; bfe." #T " d" #W ", a" #W ", b32, c32", field_of(x, b & 79, c & 79)))

#define WORDS(T)                                                                                   \
  OP2("mul24.lo", T, 32, low_24(x) * low_24(y)) OP2("mul24.hi", T, 32, low_24(x) * low_24(y) >> 16) \
  OP3("mad24.lo", T, 32, low_24(x) * low_24(y) + c) OP3("mad24.hi", T, 32, (low_24(x) * low_24(y) >> 16) + c) \
  OP2("szext.wrap", T, 32, field_of(x, 0, b % 32)) OP2("szext.clamp", T, 32, field_of(x, 0, std::min(u32(b), 32U))) \
  WITH(T, CASE("mul.wide." #T " d64, a32, b32", u64(x) * u64(y))                                   \
          CASE("mad.wide." #T " d64, a32, b32, c64", u64(x) * u64(y) + c)                          \
          CASE("dp4a." #T ".s32 d32, a32, b32, c32", dot(x, 8, s32(b), c))                         \
          CASE("dp4a." #T ".u32 d32, a32, b32, c32", dot(x, 8, u32(b), c))                         \
          CASE("dp2a.lo." #T ".s32 d32, a32, b32, c32", dot(x, 16, s32(b), c))                     \
          CASE("dp2a.hi." #T ".u32 d32, a32, b32, c32", dot(x, 16, u32(b) >> 16, c)))

#define BIT_STRINGS(T, W)                                                                          \
  OP2("and", T, W, a & b) OP2("or", T, W, a | b) OP2("xor", T, W, a ^ b) OP1("not", T, W, ~a)      \
  OP1("cnot", T, W, !x) RELATION("eq", T, W, x == y) SELECTIONS(T, W)                              \
  CASE("and.b32 b32, b32, 127; shl." #T " d" #W ", a" #W ", b32", T(u128(a) << (b & 127)))         \
  CASE("shr." #T " d" #W ", a" #W ", b32", T(u32(b) >= W ? 0 : T(a) >> u32(b)))

#define LONG_BIT_STRINGS(T, W)                                                                     \
  CASE("popc." #T " d32, a" #W, u32(std::bitset<W>(a).count()))                                    \
  CASE("clz." #T " d32, a" #W, W - 1 - top_bit(T(a))) OP1("brev", T, W, reversed<W>(a))            \
  CASE("and.b32 c32, c32, 79; and.b32 a32, a32, 79; bfi." #T " d" #W ", a" #W ", b" #W ", c32, a32", \
       T(inserted(W == 32 ? a & 79 : a, b, c & 79, a & 79)))

#define PACKED(op, T, reference) CASE(op "." #T "x2 d32, a32, b32", on_halves<T>(a, b, c, [](T x, T y, T) { return T(reference); }))

#define ROUNDED(T, W, m, mode)                                                                     \
  OP2("add." m, T, W, under(mode, x, y, z, [](T x, T y, T) { return x + y; }))                     \
  OP2("sub." m, T, W, under(mode, x, y, z, [](T x, T y, T) { return x - y; }))                     \
  OP2("mul." m, T, W, under(mode, x, y, z, [](T x, T y, T) { return x * y; }))                     \
  OP2("div." m, T, W, under(mode, x, y, z, [](T x, T y, T) { return x / y; }))                     \
  OP1("rcp." m, T, W, under(mode, x, y, z, [](T x, T, T) { return 1 / x; }))                       \
  OP1("sqrt." m, T, W, under(mode, x, y, z, [](T x, T, T) { return std::sqrt(x); }))               \
  OP3("fma." m, T, W, under(mode, x, y, z, [](T x, T y, T z) { return std::fma(x, y, z); }))       \
  OP3("mad." m, T, W, under(mode, x, y, z, [](T x, T y, T z) { return std::fma(x, y, z); }))       \
  CASE("cvt." m "." #T ".s64 d" #W ", a64", under(mode, s64(a), 0LL, 0LL, [](s64 x, s64, s64) { return T(x); })) \
  CASE("cvt." m "." #T ".u32 d" #W ", a32", under(mode, s64(u32(a)), 0LL, 0LL, [](s64 x, s64, s64) { return T(x); })) \
  CASE("cvt." m ".f32.f64 d32, a64", under(mode, as<f64>(a), 0., 0., [](f64 x, f64, f64) { return f32(x); })) \
  OP1("cvt." m "i." #T, T, W, under(mode, x, y, z, [](T x, T, T) { return std::nearbyint(x); }))   \
  WITH(T, CASE("cvt." m "i.s32." #T " d32, a" #W, clamped<s32>(under(mode, x, y, z, [](T x, T, T) { return std::nearbyint(x); }))))

#define FLOAT_RELATIONS(T, W)                                                                      \
  RELATION("eq", T, W, X == Y) RELATION("ne", T, W, X < Y || X > Y) RELATION("lt", T, W, X < Y)    \
  RELATION("le", T, W, X <= Y) RELATION("gt", T, W, X > Y) RELATION("ge", T, W, X >= Y)            \
  RELATION("equ", T, W, !(X < Y || X > Y)) RELATION("neu", T, W, X != Y)                           \
  RELATION("ltu", T, W, !(X >= Y)) RELATION("leu", T, W, !(X > Y)) RELATION("gtu", T, W, !(X <= Y)) \
  RELATION("geu", T, W, !(X < Y)) RELATION("num", T, W, X == X && Y == Y) RELATION("nan", T, W, X != X || Y != Y)
#define X widened(x)
#define Y widened(y)

#define ANY_FLOAT(T, W)                                                                            \
  CASE("abs." #T " d" #W ", a" #W, u##W(a << 1) / 2 + u64{0}) CASE("neg." #T " d" #W ", a" #W, u##W(a ^ 1ULL << (W - 1))) \
  OP2("min", T, W, least(X, Y)) OP2("max", T, W, -least(-X, -Y)) FLOAT_RELATIONS(T, W)             \
  WITH(T, CASE("cvt.rzi.u16." #T " d16, a" #W, clamped<u16>(X)) CASE("cvt.rzi.s64." #T " d64, a" #W, clamped<s64>(X)) \
          CASE("cvt.rzi.u64." #T " d64, a" #W, clamped<u64>(X)))

#define PROPERTY(name, T, W, holds) WITH(T, CASE("testp." name "." #T " q, a" #W, bool(holds)))
#define WIDE_FLOAT(T, W)                                                                           \
  ROUNDED(T, W, "rn", FE_TONEAREST) ROUNDED(T, W, "rz", FE_TOWARDZERO)                             \
  ROUNDED(T, W, "rm", FE_DOWNWARD) ROUNDED(T, W, "rp", FE_UPWARD) ANY_FLOAT(T, W) SELECTIONS(T, W) \
  WITH(T, CASE("copysign." #T " d" #W ", a" #W ", b" #W, raw(std::copysign(y, x))))                \
  PROPERTY("finite", T, W, std::isfinite(x)) PROPERTY("infinite", T, W, std::isinf(x))             \
  PROPERTY("number", T, W, x == x) PROPERTY("notanumber", T, W, x != x)                            \
  PROPERTY("normal", T, W, std::isnormal(x) || x == 0) PROPERTY("subnormal", T, W, std::fpclassify(x) == FP_SUBNORMAL)

#define NARROW_FLOAT(T, convert)                                                                   \
  OP2("add", T, 16, X + Y) OP2("sub", T, 16, X - Y) OP2("mul", T, 16, X * Y) ANY_FLOAT(T, 16)      \
  OP3("fma.rn", T, 16, fused(X, Y, widened(z))) OP3("fma.rn.relu", T, 16, rectified(fused(X, Y, widened(z)))) \
  PACKED("add", T, X + Y) PACKED("sub", T, X - Y) PACKED("mul", T, X * Y)                          \
  PACKED("min", T, least(X, Y)) PACKED("max", T, -least(-X, -Y))                                   \
  CASE("fma.rn." #T "x2 d32, a32, b32, c32", on_halves<T>(a, b, c, [](T x, T y, T z) { return T(fused(X, Y, widened(z))); })) \
  CASE("abs." #T "x2 d32, a32", u32(a & 0x7FFF7FFF)) CASE("neg." #T "x2 d32, a32", u32(a ^ 0x80008000)) \
  CASE("setp.lt." #T "x2 q|r, a32, b32", below<T>(a, b) + 2 * below<T>(a >> 16, b >> 16))          \
  CASE("set.lt.u32." #T "x2 d32, a32, b32", 0xFFFFU * (below<T>(a, b) | below<T>(a >> 16, b >> 16) << 16)) \
  CASE("set.lt." #T "x2." #T "x2 d32, a32, b32", raw(T(1.F)) * (below<T>(a, b) | below<T>(a >> 16, b >> 16) << 16)) \
  CASE("set.lt." #T ".f32 d16, a32, b32", T(f32(below<f32>(a, b))))                                \
  CASE("set.lt.u16." #T " d16, a16, b16", u16(-below<T>(a, b)))                                    \
  CASE("set.lt.s16." #T " d16, a16, b16", u16(-below<T>(a, b)))                                    \
  CASE("cvt.f32." #T " d32, a16", widened(as<T>(a))) CASE("cvt.rn." #T ".s16 d16, a16", T(f32(s16(a)))) \
  CASE("cvt.rn." #T ".f32 d16, a32", convert##_rn(as<f32>(a))) CASE("cvt.rz." #T ".f32 d16, a32", convert##_rz(as<f32>(a))) \
  CASE("cvt.rm." #T ".f32 d16, a32", convert##_rd(as<f32>(a))) CASE("cvt.rp." #T ".f32 d16, a32", convert##_ru(as<f32>(a))) \
  CASE("cvt.rn.relu." #T ".f32 d16, a32", T(rectified(as<f32>(a))))                                \
  CASE("cvt.rz." #T "x2.f32 d32, a32, b32", bits(convert##_rz(as<f32>(a))) << 16 | bits(convert##_rz(as<f32>(b)))) \
  CASE("cvt.rn.relu." #T "x2.f32 d32, a32, b32", bits(T(rectified(as<f32>(a)))) << 16 | bits(T(rectified(as<f32>(b)))))

// A narrow result is extended to its register.
#define FROM_INTEGER(T, W)                                                                         \
  CASE("cvt.s8." #T " d32, a" #W, s32(s8(T(a)))) CASE("cvt.u8." #T " d16, a" #W, u16(u8(T(a))))    \
  CASE("cvt.s16." #T " d16, a" #W, s16(T(a))) CASE("cvt.u32." #T " d32, a" #W, u32(T(a)))          \
  CASE("cvt.s64." #T " d64, a" #W, s64(T(a))) CASE("cvt.rn.f32." #T " d32, a" #W, f32(T(a)))

#define FLUSHING(op, operands, reference) WITH(f32, CASE(op ".ftz.f32 d32, " operands, flush(reference)))
#define PERMUTATION(mode, ...) CASE("prmt.b32." mode " d32, a32, b32, c32", permuted(a, b, std::array<u32, 4>{__VA_ARGS__}[c & 3]))

template <class Record>
__host__ __device__ void all_cases(u64 a, u64 b, u64 c, Record record) {
  [[maybe_unused]] u64 result = 0;
  INTEGERS(u16, 16) INTEGERS(s16, 16) INTEGERS(u32, 32) INTEGERS(s32, 32) INTEGERS(u64, 64) INTEGERS(s64, 64)
  SIGNED(s16, 16) SIGNED(s32, 32) SIGNED(s64, 64) WORDS(u32) WORDS(s32)
  LONG_INTEGERS(u32, 32) LONG_INTEGERS(s32, 32) LONG_INTEGERS(u64, 64) LONG_INTEGERS(s64, 64)
  BIT_STRINGS(b16, 16) BIT_STRINGS(b32, 32) BIT_STRINGS(b64, 64) LONG_BIT_STRINGS(b32, 32) LONG_BIT_STRINGS(b64, 64)
  FROM_INTEGER(u8, 16) FROM_INTEGER(s8, 16) FROM_INTEGER(u16, 16) FROM_INTEGER(s16, 16)
  FROM_INTEGER(u32, 32) FROM_INTEGER(s32, 32) FROM_INTEGER(u64, 64) FROM_INTEGER(s64, 64)
  WIDE_FLOAT(f32, 32) WIDE_FLOAT(f64, 64) NARROW_FLOAT(f16, __float2half) NARROW_FLOAT(bf16, __float2bfloat16)

  OP2("add.sat", s32, 32, clamped<s32>(f64(x) + y)) OP2("sub.sat", s32, 32, clamped<s32>(f64(x) - y))
  OP3("mad.hi.sat", s32, 32, clamped<s32>(f64(s64(x) * y >> 32) + z))
  OP3("mad24.hi.sat", s32, 32, clamped<s32>(f64(low_24(x) * low_24(y) >> 16) + z))
  OP2("min.relu", s32, 32, std::max(std::min(x, y), 0)) OP2("max.relu", s32, 32, std::max({x, y, 0}))
  PACKED("add", u16, x + y) PACKED("min", u16, std::min(x, y)) PACKED("max", u16, std::max(x, y))
  PACKED("add", s16, x + y) PACKED("min", s16, std::min(x, y)) PACKED("max", s16, std::max(x, y))
  CASE("mul.wide.s16 d32, a16, b16", s16(a) * s16(b))
  CASE("cvt.sat.u8.s32 d32, a32", u32(clamped<u8>(f64(s32(a))))) CASE("cvt.sat.s32.u64 d32, a64", clamped<s32>(f64(a)))
  RELATION("lo", u32, 32, x < y) RELATION("ls", u32, 32, x <= y) RELATION("hi", u32, 32, x > y) RELATION("hs", u32, 32, x >= y)
  CASE("setp.lt.and.s32 q|r, a32, b32, p", s16(c) < 0 ? (s32(a) < s32(b) ? 1 : 2) : 0)
  CASE("setp.lt.or.s32 q|r, a32, b32, !p", s16(c) < 0 ? (s32(a) < s32(b) ? 1 : 2) : 3)
  CASE("setp.lt.xor.s32 q|r, a32, b32, p", (s16(c) < 0) != (s32(a) < s32(b)) ? 1 : 2)
  CASE("set.lt.and.f32.s32 d32, a32, b32, p", f32(s16(c) < 0 && s32(a) < s32(b)))
  CASE("set.lt.or.s32.s32 d32, a32, b32, p", -s32(s16(c) < 0 || s32(a) < s32(b)))
  CASE("set.lt.xor.s32.s32 d32, a32, b32, p", -s32((s16(c) < 0) != (s32(a) < s32(b))))
  CASE("setp.lt.s16 r, a16, 0; and.pred q, p, r; or.pred r, p, r", (s16(a & c) < 0) + 2 * (s16(a | c) < 0))
  CASE("setp.lt.s16 r, a16, 0; xor.pred q, p, r; not.pred r, r", (s16(a ^ c) < 0) + 2 * (s16(a) >= 0))
  CASE("lop3.b32 d32, a32, b32, c32, 0x1A", u32(((a & b) | c) ^ a))
  CASE("and.b32 b32, b32, 31; rem.s32 c32, c32, 9; fns.b32 d32, a32, b32, c32", nth_bit(a, b & 31, s32(c) % 9))
  CASE("bmsk.wrap.b32 d32, a32, b32", u32(inserted(~0ULL, 0, a & 31, b & 31)))
  CASE("bmsk.clamp.b32 d32, a32, b32", u32(inserted(~0ULL, 0, std::min(u32(a), 32U), std::min(u32(b), 32U))))
  CASE("shf.l.wrap.b32 d32, a32, b32, c32", u32(b << c % 32 | u64(u32(a)) >> (32 - c % 32)))
  CASE("shf.r.clamp.b32 d32, a32, b32, c32", u32(u32(c) >= 32 ? b : b << (32 - u32(c)) | u32(a) >> u32(c)))
  CASE("prmt.b32 d32, a32, b32, c32", permuted(a, b, u32(c)))
  PERMUTATION("f4e", 0x3210, 0x4321, 0x5432, 0x6543) PERMUTATION("b4e", 0x5670, 0x6701, 0x7012, 0x0123)
  PERMUTATION("rc8", 0x0000, 0x1111, 0x2222, 0x3333) PERMUTATION("ecl", 0x3210, 0x3211, 0x3222, 0x3333)
  PERMUTATION("ecr", 0x0000, 0x1110, 0x2210, 0x3210) PERMUTATION("rc16", 0x1010, 0x3232, 0x1010, 0x3232)

  FLUSHING("add", "a32, b32", flush(x) + flush(y)) FLUSHING("sub", "a32, b32", flush(x) - flush(y))
  FLUSHING("mul", "a32, b32", flush(x) * flush(y)) FLUSHING("div.rn", "a32, b32", flush(x) / flush(y))
  FLUSHING("rcp.rn", "a32", 1 / flush(x)) FLUSHING("sqrt.rn", "a32", std::sqrt(flush(x)))
  FLUSHING("fma.rn", "a32, b32, c32", std::fma(flush(x), flush(y), flush(z)))
  FLUSHING("mad.rn", "a32, b32, c32", std::fma(flush(x), flush(y), flush(z)))
  FLUSHING("div.full", "a32, b32", flush(x) / flush(y)) FLUSHING("rcp.approx", "a32", 1 / flush(x))
  FLUSHING("sqrt.approx", "a32", std::sqrt(flush(x)))
  FLUSHING("min", "a32, b32", least(flush(x), flush(y))) FLUSHING("max", "a32, b32", -least(-flush(x), -flush(y)))
  WITH(f32, CASE("abs.ftz.f32 d32, a32", raw(flush(x)) & 0x7FFFFFFF) CASE("neg.ftz.f32 d32, a32", raw(flush(x)) ^ 0x80000000)
            CASE("cvt.ftz.f64.f32 d64, a32", f64(flush(x))) CASE("cvt.rpi.ftz.s32.f32 d32, a32", clamped<s32>(std::ceil(flush(x)))))
  CASE("cvt.rn.ftz.f32.f64 d32, a64", flush(f32(as<f64>(a))))
  RELATION("eq.ftz", f32, 32, flush(x) == flush(y))
  OP2("add.sat", f32, 32, saturated(x + y)) OP2("sub.sat", f32, 32, saturated(x - y)) OP2("mul.sat", f32, 32, saturated(x * y))
  OP3("fma.rn.sat", f32, 32, saturated(std::fma(x, y, z))) OP3("mad.rn.sat", f32, 32, saturated(std::fma(x, y, z)))
  OP1("cvt.sat.f32", f32, 32, saturated(x))
  OP2("min.NaN", f32, 32, x != x || y != y ? NAN : least(x, y)) OP2("max.NaN", f32, 32, x != x || y != y ? NAN : -least(-x, -y))
  OP2("min.xorsign.abs", f32, 32, std::copysign(std::fmin(quiet(x), quiet(y)), as<f32>(a ^ b)))
  OP2("max.xorsign.abs", f32, 32, std::copysign(std::fmax(quiet(x), quiet(y)), as<f32>(a ^ b)))

  const u128 wide = u128(a) << 64 | b;
  BOTH(u64((wide * c) >> 64)) BOTH(u64((wide + c) >> 64)) BOTH(u64((wide - c) >> 64)) BOTH(u64(wide / (c | 1)))
  BOTH(u64(s128(wide) % s128(c | 1))) BOTH(u64(wide << c % 128 >> 64)) BOTH(u64(s128(wide) >> c % 128))
  BOTH(s128(wide) < s128(s64(c))) BOTH(f64(wide)) BOTH(s8(s8(a) * s8(b) / 7)) BOTH(u16(u16(a) % 13))
  BOTH(s32(a) / 10) BOTH(a / 1000003) BOTH(u32(a) << b % 32 | u32(a) >> -b % 32)
}
// clang-format on

__global__ void on_device(const u64* inputs, u64* results, unsigned cases) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  u64* next = results + row * cases;
  all_cases(inputs[3 * row], inputs[3 * row + 1], inputs[3 * row + 2],
            [&](const char*, u64 result) { *next++ = result; });
}

}  // namespace

int run_arithmetic(const unsigned long long* inputs, unsigned rows, CompareResults compare) {
  unsigned cases = 0;
  all_cases(0, 0, 0, [&](const char*, u64) { ++cases; });
  u64* on_both = nullptr;
  cudaMallocManaged(&on_both, sizeof(u64) * rows * (3 + cases));
  std::copy_n(inputs, 3 * rows, on_both);
  const u64* next = on_both + 3 * rows;
  on_device<<<rows / 32, 32>>>(on_both, on_both + 3 * rows, cases);
  for (const u64* row = inputs; row < inputs + 3 * rows; row += 3) {
    all_cases(row[0], row[1], row[2],
              [&](const char* text, u64 result) { compare(text, row, result, *next++); });
  }
  return cudaDeviceSynchronize();
}
