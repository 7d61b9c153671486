// Intrinsics that reinterpret, count and rearrange bits.
#pragma once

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
