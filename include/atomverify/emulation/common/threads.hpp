// The grid, fences, barriers and warp functions. Each host thread is lane 0 of a block of its own.
//
// No value is ever made up for the lanes that are absent. A call whose result lane 0 decides alone
// gives that result, and is reported as unexercised. Any other is not covered.
#pragma once

#include "atomverify/emulation/common/coverage.hpp"
#include "atomverify/emulation/common/language.hpp"

namespace atomverify::emulation {

ATOMVERIFY_UNINSTRUMENTED inline unsigned take_block_number() {
  static unsigned taken = 0;
  // Unlike an __atomic built-in, this never becomes a call into libatomic.
  return __sync_fetch_and_add(&taken, 1);
}

// g++ warns that ThreadSanitizer does not model fences; the device code needs them all the same.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
inline void device_fence(int order = __ATOMIC_SEQ_CST) {
  switch (order) {
    case __ATOMIC_RELAXED: break;
    case __ATOMIC_CONSUME:
    case __ATOMIC_ACQUIRE: __atomic_thread_fence(__ATOMIC_ACQUIRE); break;
    case __ATOMIC_RELEASE: __atomic_thread_fence(__ATOMIC_RELEASE); break;
    case __ATOMIC_ACQ_REL: __atomic_thread_fence(__ATOMIC_ACQ_REL); break;
    default: __atomic_thread_fence(__ATOMIC_SEQ_CST);
  }
}
#pragma GCC diagnostic pop

/// A block has no other thread to order against.
inline void block_fence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

/// The set of lanes that holds only the caller's.
inline constexpr unsigned own_lane = 1;

/// Gives `result` if no absent thread could have changed it.
template <class T>
T alone(bool suffices, T result, const char* what, Caller caller) {
  if (!suffices) {
    not_covered(what, caller, " depends on threads that emulation lacks");
  }
  unexercised(what, caller);
  return result;
}

// Whether lane 0 reads its own value in a shuffle. It does if the source lies beyond `width`, and
// so always when it shuffles up.
constexpr bool reads_itself_by_index(int lane, int width) { return (lane & (width - 1)) == 0; }
constexpr bool reads_itself_by_offset(unsigned offset, int width) {
  return offset % ATOMVERIFY_WARP_SIZE == 0 ||
         offset % ATOMVERIFY_WARP_SIZE >= static_cast<unsigned>(width);
}

/// Set when the module loads, if it has a __shared__ variable: naming `shared_alignment` in a
/// declaration instantiates `declares_shared`.
[[gnu::visibility("hidden")]] inline bool has_shared_memory = false;
template <int>
[[gnu::used, gnu::visibility("hidden")]] inline const bool declares_shared =
    (has_shared_memory = true);
template <int tag>
constexpr int shared_alignment(const bool* = &declares_shared<tag>) {
  return 128;
}

/// What absent threads would have left in shared memory before a barrier is missing after it.
ATOMVERIFY_UNINSTRUMENTED inline void barrier(bool among_others, const char* what, Caller caller) {
  if (among_others && has_shared_memory) {
    not_covered(what, caller, " waits for threads that emulation lacks");
  }
  unexercised(what, caller);
  block_fence();
}

}  // namespace atomverify::emulation

#ifndef __shared__
#define __shared__ \
  thread_local __attribute__((aligned(::atomverify::emulation::shared_alignment<0>())))
#endif

inline constexpr int warpSize = ATOMVERIFY_WARP_SIZE;
inline constexpr uint3 threadIdx{0, 0, 0};
inline constexpr dim3 blockDim{1, 1, 1};
inline thread_local const uint3 blockIdx{atomverify::emulation::take_block_number(), 0, 0};
inline constexpr dim3 gridDim{65535, 1, 1};

inline long long clock64() { return clock(); }

inline void __threadfence() { atomverify::emulation::device_fence(); }
inline void __threadfence_system(ATOMVERIFY_CALLER) {
  unexercised(__func__, caller);
  atomverify::emulation::device_fence();
}
inline void __threadfence_block(ATOMVERIFY_CALLER) {
  unexercised(__func__, caller);
  atomverify::emulation::block_fence();
}

inline void __syncthreads(ATOMVERIFY_CALLER) { barrier(true, __func__, caller); }
inline int __syncthreads_count(int, ATOMVERIFY_CALLER) { return alone(false, 0, __func__, caller); }
inline int __syncthreads_and(int vote, ATOMVERIFY_CALLER) {
  barrier(true, __func__, caller);
  return alone(vote == 0, 0, __func__, caller);
}
inline int __syncthreads_or(int vote, ATOMVERIFY_CALLER) {
  barrier(true, __func__, caller);
  return alone(vote != 0, 1, __func__, caller);
}

// The vendors offer the groups below from different releases on. `Mask` has a bit for each lane.
// clang-format off
#define ATOMVERIFY_ALONE(suffices, ...) \
  { using namespace ::atomverify::emulation; return alone(suffices, __VA_ARGS__, __func__, caller); }

/// The last arguments are the parameters up to `value`.
#define ATOMVERIFY_SHUFFLES(suffix, takes_part, ...)                                             \
  template <class T>                                                                             \
  T __shfl##suffix(__VA_ARGS__, int lane, int width = warpSize, ATOMVERIFY_CALLER)               \
      ATOMVERIFY_ALONE(takes_part && reads_itself_by_index(lane, width), value)                  \
  template <class T>                                                                             \
  T __shfl_up##suffix(__VA_ARGS__, unsigned, int = warpSize, ATOMVERIFY_CALLER)                  \
      ATOMVERIFY_ALONE(takes_part, value)                                                        \
  template <class T>                                                                             \
  T __shfl_down##suffix(__VA_ARGS__, unsigned offset, int width = warpSize, ATOMVERIFY_CALLER)   \
      ATOMVERIFY_ALONE(takes_part && reads_itself_by_offset(offset, width), value)               \
  template <class T>                                                                             \
  T __shfl_xor##suffix(__VA_ARGS__, int bits, int width = warpSize, ATOMVERIFY_CALLER)           \
      ATOMVERIFY_ALONE(takes_part && reads_itself_by_offset(static_cast<unsigned>(bits), width), value)

/// Without a mask, the active lanes take part: here, lane 0.
#define ATOMVERIFY_UNMASKED_WARP_FUNCTIONS(Mask)                                                 \
  ATOMVERIFY_SHUFFLES(, true, T value)                                                           \
  inline int __all(int vote, ATOMVERIFY_CALLER) ATOMVERIFY_ALONE(true, vote != 0)                \
  inline int __any(int vote, ATOMVERIFY_CALLER) ATOMVERIFY_ALONE(true, vote != 0)                \
  inline Mask __ballot(int vote, ATOMVERIFY_CALLER) ATOMVERIFY_ALONE(true, vote != 0)

#define ATOMVERIFY_MASKED_WARP_FUNCTIONS(Mask)                                                   \
  ATOMVERIFY_SHUFFLES(_sync, (mask & own_lane) != 0, Mask mask, T value)                         \
  inline Mask __activemask(ATOMVERIFY_CALLER) ATOMVERIFY_ALONE(true, own_lane)                   \
  inline int __all_sync(Mask mask, int vote, ATOMVERIFY_CALLER)                                  \
      ATOMVERIFY_ALONE(mask == own_lane || ((mask & own_lane) != 0 && vote == 0), vote != 0)     \
  inline int __any_sync(Mask mask, int vote, ATOMVERIFY_CALLER)                                  \
      ATOMVERIFY_ALONE(mask == own_lane || ((mask & own_lane) != 0 && vote != 0), vote != 0)     \
  inline Mask __ballot_sync(Mask mask, int vote, ATOMVERIFY_CALLER)                              \
      ATOMVERIFY_ALONE(mask == own_lane, vote != 0)

#define ATOMVERIFY_SYNCWARP(Mask)                                                                \
  inline void __syncwarp(Mask mask = ~0U, ATOMVERIFY_CALLER) {                                   \
    barrier(mask != ::atomverify::emulation::own_lane, __func__, caller);                        \
  }

#define ATOMVERIFY_MATCHES(Mask)                                                                 \
  template <class T>                                                                             \
  Mask __match_any_sync(Mask mask, T, ATOMVERIFY_CALLER) ATOMVERIFY_ALONE(mask == own_lane, mask) \
  template <class T>                                                                             \
  Mask __match_all_sync(Mask mask, T, int* all_agree, ATOMVERIFY_CALLER)                         \
      ATOMVERIFY_ALONE(mask == own_lane, (*all_agree = 1, mask))

#define ATOMVERIFY_REDUCTION(Mask, name, T)                                                      \
  inline T __reduce_##name##_sync(Mask mask, T value, ATOMVERIFY_CALLER)                         \
      ATOMVERIFY_ALONE(mask == own_lane, value)
#define ATOMVERIFY_REDUCTIONS(Mask)                                                              \
  ATOMVERIFY_REDUCTION(Mask, add, int) ATOMVERIFY_REDUCTION(Mask, add, unsigned)                 \
  ATOMVERIFY_REDUCTION(Mask, min, int) ATOMVERIFY_REDUCTION(Mask, min, unsigned)                 \
  ATOMVERIFY_REDUCTION(Mask, max, int) ATOMVERIFY_REDUCTION(Mask, max, unsigned)                 \
  ATOMVERIFY_REDUCTION(Mask, and, unsigned) ATOMVERIFY_REDUCTION(Mask, or, unsigned)             \
  ATOMVERIFY_REDUCTION(Mask, xor, unsigned)
// clang-format on
