// CUDA's own intrinsics, each from the architecture that has it.
#pragma once

#include "atomverify/emulation/common/intrinsics.hpp"
#include "atomverify/emulation/common/threads.hpp"

[[noreturn]] inline void __trap() { __builtin_trap(); }

// The cells under test are in global memory.
inline unsigned __isGlobal(const void*, ATOMVERIFY_CALLER) {
  return alone(true, 1, __func__, caller);
}
inline unsigned __isShared(const void*, ATOMVERIFY_CALLER) {
  return alone(true, 0, __func__, caller);
}
inline unsigned __isConstant(const void*, ATOMVERIFY_CALLER) {
  return alone(true, 0, __func__, caller);
}
inline unsigned __isLocal(const void*, ATOMVERIFY_CALLER) {
  return alone(true, 0, __func__, caller);
}

ATOMVERIFY_MASKED_WARP_FUNCTIONS(unsigned)
ATOMVERIFY_SYNCWARP(unsigned)
inline int __uni_sync(unsigned mask, int /*vote*/, ATOMVERIFY_CALLER) {
  return alone(mask == atomverify::emulation::own_lane, 1, __func__, caller);
}

#if __CUDA_ARCH__ >= 320
template <class T>
T __ldg(const T* address) {
  return *address;
}
#endif

#if __CUDA_ARCH__ < 700
ATOMVERIFY_UNMASKED_WARP_FUNCTIONS(unsigned)
#else
ATOMVERIFY_MATCHES(unsigned)
/// The shortest sleep that CUDA allows, which is none.
inline void __nanosleep(unsigned /*nanoseconds*/) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
#endif

#if __CUDA_ARCH__ >= 800
ATOMVERIFY_REDUCTIONS(unsigned)
#endif

// The minimum, maximum and saturating absolute value of the halves or bytes of a word.
namespace atomverify::emulation {

template <class Part, class Combine>
unsigned combine_parts(unsigned a, unsigned b, Combine combine) {
  unsigned result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
    const Part part = combine(static_cast<Part>(a >> shift), static_cast<Part>(b >> shift));
    result |= unsigned{static_cast<std::make_unsigned_t<Part>>(part)} << shift;
  }
  return result;
}

template <class Part>
unsigned saturated_magnitudes(unsigned word) {
  return combine_parts<Part>(word, 0, [](int part, int) {
    return static_cast<Part>(smaller(abs(part), (1 << (8 * sizeof(Part) - 1)) - 1));
  });
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_PACKED(name, Part, combine)                                                     \
  inline unsigned name(unsigned a, unsigned b) {                                                   \
    return atomverify::emulation::combine_parts<Part>(a, b, atomverify::emulation::combine<Part>); \
  }
ATOMVERIFY_PACKED(__vmins2, int16_t, smaller)
ATOMVERIFY_PACKED(__vminu2, uint16_t, smaller)
ATOMVERIFY_PACKED(__vmins4, int8_t, smaller)
ATOMVERIFY_PACKED(__vminu4, uint8_t, smaller)
ATOMVERIFY_PACKED(__vmaxs2, int16_t, larger)
ATOMVERIFY_PACKED(__vmaxu2, uint16_t, larger)
ATOMVERIFY_PACKED(__vmaxs4, int8_t, larger)
ATOMVERIFY_PACKED(__vmaxu4, uint8_t, larger)
#undef ATOMVERIFY_PACKED

inline unsigned __vabsss2(unsigned word) {
  return atomverify::emulation::saturated_magnitudes<int16_t>(word);
}
inline unsigned __vabsss4(unsigned word) {
  return atomverify::emulation::saturated_magnitudes<int8_t>(word);
}
