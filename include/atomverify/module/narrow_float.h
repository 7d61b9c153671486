// The 16-bit floats, as bits: f16 has 10 fraction bits and bf16 has 7. Compiles as C++ and as
// OpenCL C.
#ifndef ATOMVERIFY_NARROW_FLOAT_H
#define ATOMVERIFY_NARROW_FLOAT_H

#ifdef __cplusplus
#include "atomverify/module/target.hpp"
#endif

typedef union {
  float value;
  unsigned bits;
} AtomverifySingle;

static inline ATOMVERIFY_FUNCTION float atomverify_widen(unsigned short narrow, int fraction_bits) {
  AtomverifySingle single;
  single.bits = (unsigned)narrow << 16;
  if (fraction_bits == 10) {
    const unsigned magnitude = narrow & 0x7FFFU;
    const unsigned sign = single.bits & 0x80000000U;
    if (magnitude < 0x400) {
      single.value = (float)magnitude * 0x1p-24F;
    } else {
      single.bits = (magnitude << 13) + ((magnitude >= 0x7C00 ? 224U : 112U) << 23);
    }
    single.bits |= sign;
  }
  return single.value;
}

// Rounds to the nearest, and a tie to even.
static inline ATOMVERIFY_FUNCTION unsigned short atomverify_narrow(float value, int fraction_bits) {
  AtomverifySingle single;
  single.value = value;
  const unsigned sign = single.bits >> 16 & 0x8000U;
  const int dropped = 23 - fraction_bits;
  const unsigned infinity = 0x7FFFU >> fraction_bits << fraction_bits;
  unsigned magnitude = single.bits &= 0x7FFFFFFFU;
  if (magnitude > 0x7F800000U) {
    return (unsigned short)(sign | infinity | 1U << (fraction_bits - 1) |
                            (magnitude & 0x7FFFFFU) >> dropped);
  }
  if (fraction_bits == 10 && single.value < 0x1p-14F) {
    // The sum's last bit is worth what a subnormal's is, so the addition rounds.
    single.value += 0.5F;
    return (unsigned short)(sign | (single.bits & 0x7FFU));
  }
  magnitude -= fraction_bits == 10 ? 112U << 23 : 0;
  magnitude = (magnitude + (1U << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
  return (unsigned short)(sign | (magnitude < infinity ? magnitude : infinity));
}

#endif
