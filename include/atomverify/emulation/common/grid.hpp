// The grid that device code sees: each host thread is the only thread of a block of its own.
#pragma once

#include "atomverify/emulation/common/vector_types.hpp"

namespace atomverify::emulation {

/// Not instrumented: taking a number is no step of the operation that first asks for one.
#if __has_attribute(disable_sanitizer_instrumentation)
[[gnu::noinline, clang::disable_sanitizer_instrumentation]]
#else
[[gnu::noinline, gnu::no_sanitize_thread]]
#endif
inline unsigned take_block_number() {
  static unsigned taken = 0;
  return __atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED);
}

}  // namespace atomverify::emulation

inline constexpr uint3 threadIdx{0, 0, 0};
inline constexpr dim3 blockDim{1, 1, 1};
inline thread_local const uint3 blockIdx{atomverify::emulation::take_block_number(), 0, 0};
inline constexpr dim3 gridDim{65535, 1, 1};

// g++ warns that ThreadSanitizer does not model fences; the device code needs them all the same.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
#pragma GCC diagnostic pop
inline void __threadfence_system() { __threadfence(); }
/// A block has no other thread to order against.
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

inline void __syncthreads() { __threadfence_block(); }
inline int __syncthreads_count(int predicate) {
  __syncthreads();
  return predicate != 0;
}
inline int __syncthreads_and(int predicate) { return __syncthreads_count(predicate); }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate); }
