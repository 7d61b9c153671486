// Locks that are right on x86 by means that the sanitizer does not announce. Those on signed
// integers are right on x86 alone.
#include <immintrin.h>

#include "locked.hpp"

void compiler_barrier() { __asm__("" ::: "memory"); }
void signal_fence() { std::atomic_signal_fence(std::memory_order_seq_cst); }
void volatile_assembly() { __asm__ __volatile__("lock; orb $0, (%%rsp)" ::: "memory", "cc"); }
void assembly() { asm("mfence" ::: "memory"); }
void intrinsic() { _mm_mfence(); }
void sync_builtin() {
  int unshared = 0;
  __sync_fetch_and_add(&unshared, 0);
}

/// ThreadSanitizer does not understand fences, so libraries do without them under it.
void unless_sanitized() {
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
  return;
#endif
#endif
  std::atomic_thread_fence(std::memory_order_acq_rel);
}

struct VolatileUnlock {
  volatile int taken;
  void lock() {
    while (__sync_lock_test_and_set(&taken, 1) != 0) {
    }
  }
  void unlock() { taken = 0; }
};

ATOMVERIFY_ADAPTER(ops) {
  list_locked<std::int8_t, Fenced<compiler_barrier>>(ops);
  list_locked<std::int16_t, Fenced<signal_fence>>(ops);
  list_locked<std::int32_t, VolatileUnlock>(ops);
  list_locked<std::uint8_t, Fenced<volatile_assembly>>(ops);
  list_locked<std::uint16_t, Fenced<assembly>>(ops);
  list_locked<std::uint32_t, Fenced<intrinsic>>(ops);
  list_locked<std::uint64_t, Fenced<sync_builtin>>(ops);
  list_locked<double, Fenced<unless_sanitized>>(ops);
}
