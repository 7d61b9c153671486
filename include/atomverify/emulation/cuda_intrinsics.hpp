// CUDA's own intrinsics, for a warp in which only lane 0 is active.
#pragma once

#include "atomverify/emulation/common/grid.hpp"

inline constexpr int warpSize = 32;

[[noreturn]] inline void __trap() { __builtin_trap(); }

// The cells under test are in global memory.
inline unsigned __isGlobal(const void*) { return 1; }
inline unsigned __isShared(const void*) { return 0; }
inline unsigned __isConstant(const void*) { return 0; }
inline unsigned __isLocal(const void*) { return 0; }

inline unsigned __activemask() { return 1; }
inline void __syncwarp(unsigned /*mask*/ = ~0U) { __threadfence_block(); }
inline unsigned __ballot_sync(unsigned /*mask*/, int predicate) { return predicate != 0; }
inline int __all_sync(unsigned /*mask*/, int predicate) { return predicate != 0; }
inline int __any_sync(unsigned /*mask*/, int predicate) { return predicate != 0; }
inline int __uni_sync(unsigned /*mask*/, int /*predicate*/) { return 1; }

// A shuffle from an inactive lane is undefined, so the caller's own value will always do.
template <class T>
T __shfl_sync(unsigned /*mask*/, T value, int /*lane*/, int /*width*/ = warpSize) {
  return value;
}
template <class T>
T __shfl_up_sync(unsigned /*mask*/, T value, unsigned /*distance*/, int /*width*/ = warpSize) {
  return value;
}
template <class T>
T __shfl_down_sync(unsigned /*mask*/, T value, unsigned /*distance*/, int /*width*/ = warpSize) {
  return value;
}
template <class T>
T __shfl_xor_sync(unsigned /*mask*/, T value, int /*lane_mask*/, int /*width*/ = warpSize) {
  return value;
}

#if __CUDA_ARCH__ >= 320
template <class T>
T __ldg(const T* address) {
  return *address;
}
#endif

#if __CUDA_ARCH__ < 700
#include "atomverify/emulation/common/unmasked_warp.hpp"
inline unsigned __ballot(int predicate) { return predicate != 0; }
#else
/// The shortest sleep that CUDA allows, which is none.
inline void __nanosleep(unsigned /*nanoseconds*/) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

template <class T>
unsigned __match_any_sync(unsigned /*mask*/, T /*value*/) {
  return 1;
}
template <class T>
unsigned __match_all_sync(unsigned mask, T /*value*/, int* all_agree) {
  *all_agree = 1;
  return mask;
}
#endif

#if __CUDA_ARCH__ >= 800
#define ATOMVERIFY_REDUCTION(name, T) \
  inline T __reduce_##name##_sync(unsigned /*mask*/, T value) { return value; }
ATOMVERIFY_REDUCTION(add, int)
ATOMVERIFY_REDUCTION(min, int)
ATOMVERIFY_REDUCTION(max, int)
ATOMVERIFY_REDUCTION(add, unsigned)
ATOMVERIFY_REDUCTION(min, unsigned)
ATOMVERIFY_REDUCTION(max, unsigned)
ATOMVERIFY_REDUCTION(and, unsigned)
ATOMVERIFY_REDUCTION(or, unsigned)
ATOMVERIFY_REDUCTION(xor, unsigned)
#undef ATOMVERIFY_REDUCTION
#endif
