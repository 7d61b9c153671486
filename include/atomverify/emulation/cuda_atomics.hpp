// CUDA's atomic functions: the overloads that the chosen architecture has, and no others.
// Those for 16-bit floats come with their types.
#pragma once

#include "atomverify/emulation/common/atomic_operations.hpp"
#include "atomverify/emulation/common/language.hpp"

namespace atomverify::emulation {

inline float flushed(float value) {
  return fabsf(value) < __FLT_MIN__ ? copysignf(0, value) : value;
}

/// On global memory the float add flushes subnormal inputs and results to zero.
inline float fetch_add_flushing(float* address, float value) {
  return update(address, [value](float old) { return flushed(flushed(old) + flushed(value)); });
}

// A vector add is atomic element by element.
inline float2 fetch_add_flushing(float2* address, float2 value) {
  require_aligned(address);
  return {fetch_add_flushing(&address->x, value.x), fetch_add_flushing(&address->y, value.y)};
}
inline float4 fetch_add_flushing(float4* address, float4 value) {
  require_aligned(address);
  return {fetch_add_flushing(&address->x, value.x), fetch_add_flushing(&address->y, value.y),
          fetch_add_flushing(&address->z, value.z), fetch_add_flushing(&address->w, value.w)};
}

#if __CUDA_ARCH__ >= 900
template <class T>
using IfWide =
    std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16 && std::is_trivially_copyable_v<T>, T>;

__extension__ using WideWord = unsigned __int128;

/// At this size the __atomic builtins would call libatomic, which the module does not link.
/// So would this one, if clang inlined it into a caller without cx16.
#ifdef __x86_64__
[[gnu::target("cx16"), gnu::noinline]]
#endif
inline WideWord swap_wide_word(void* address, WideWord expected, WideWord desired) {
  return __sync_val_compare_and_swap(static_cast<WideWord*>(address), expected, desired);
}

template <class T>
T wide_compare_and_swap(T* address, T expected, T desired) {
  require_aligned(address);
  return bit_cast<T>(
      swap_wide_word(address, bit_cast<WideWord>(expected), bit_cast<WideWord>(desired)));
}

template <class T>
T wide_exchange(T* address, T value) {
  require_aligned(address);
  for (WideWord assumed = 0;;) {
    const WideWord seen = swap_wide_word(address, assumed, bit_cast<WideWord>(value));
    if (seen == assumed) {
      return bit_cast<T>(seen);
    }
    assumed = seen;
  }
}
#endif

}  // namespace atomverify::emulation

#define ATOMVERIFY_INTEGER_OVERLOADS(scope, T)        \
  ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add, T) \
  ATOMVERIFY_OVERLOAD(atomicExch, scope, exchange, T) \
  ATOMVERIFY_CAS_OVERLOAD(scope, T)

#define ATOMVERIFY_32_BIT_OVERLOADS(scope, T)         \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, T)              \
  ATOMVERIFY_OVERLOAD(atomicSub, scope, fetch_sub, T) \
  ATOMVERIFY_MIN_MAX_OVERLOADS(scope, T)              \
  ATOMVERIFY_BITWISE_OVERLOADS(scope, T)

#define ATOMVERIFY_SINCE_SM_30(scope)                              \
  ATOMVERIFY_32_BIT_OVERLOADS(scope, int)                          \
  ATOMVERIFY_32_BIT_OVERLOADS(scope, unsigned)                     \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned long long)          \
  ATOMVERIFY_WRAPPING_OVERLOADS(scope)                             \
  ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add_flushing, float) \
  ATOMVERIFY_OVERLOAD(atomicExch, scope, exchange, float)

#define ATOMVERIFY_SINCE_SM_32(scope)                     \
  ATOMVERIFY_MIN_MAX_OVERLOADS(scope, long long)          \
  ATOMVERIFY_MIN_MAX_OVERLOADS(scope, unsigned long long) \
  ATOMVERIFY_BITWISE_OVERLOADS(scope, long long)          \
  ATOMVERIFY_BITWISE_OVERLOADS(scope, unsigned long long)

#define ATOMVERIFY_SINCE_SM_60(scope) ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add, double)

// The 16-byte functions are templates in CUDA too.
#define ATOMVERIFY_SINCE_SM_90(scope)                                                          \
  ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add_flushing, float2)                            \
  ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add_flushing, float4)                            \
  template <class T>                                                                           \
  atomverify::emulation::IfWide<T> atomicCAS##scope(T* address, T expected, T desired,         \
                                                    ATOMVERIFY_CALLER) {                       \
    if (sizeof(#scope) > 1) {                                                                  \
      unexercised(__func__, caller);                                                           \
    }                                                                                          \
    return atomverify::emulation::wide_compare_and_swap(address, expected, desired);           \
  }                                                                                            \
  template <class T>                                                                           \
  atomverify::emulation::IfWide<T> atomicExch##scope(T* address, T value, ATOMVERIFY_CALLER) { \
    if (sizeof(#scope) > 1) {                                                                  \
      unexercised(__func__, caller);                                                           \
    }                                                                                          \
    return atomverify::emulation::wide_exchange(address, value);                               \
  }

ATOMVERIFY_SINCE_SM_30()

#if __CUDA_ARCH__ >= 320
ATOMVERIFY_SINCE_SM_32()
#endif

#if __CUDA_ARCH__ >= 600
ATOMVERIFY_SINCE_SM_60()
ATOMVERIFY_SINCE_SM_30(_block)
ATOMVERIFY_SINCE_SM_32(_block)
ATOMVERIFY_SINCE_SM_60(_block)
ATOMVERIFY_SINCE_SM_30(_system)
ATOMVERIFY_SINCE_SM_32(_system)
ATOMVERIFY_SINCE_SM_60(_system)
#endif

#if __CUDA_ARCH__ >= 700
ATOMVERIFY_CAS_OVERLOAD(, unsigned short)
#endif

#if __CUDA_ARCH__ >= 900
ATOMVERIFY_SINCE_SM_90()
ATOMVERIFY_SINCE_SM_90(_block)
ATOMVERIFY_SINCE_SM_90(_system)
#endif
