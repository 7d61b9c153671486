// Locks that each lack one order, which -D FIXED supplies.
#include <omp.h>

#include "locked.hpp"

#ifdef FIXED
constexpr bool fixed = true;
#else
constexpr bool fixed = false;
#endif
constexpr auto acquire = std::memory_order_acquire;
constexpr auto release = std::memory_order_release;

struct TicketPassedRelaxed {
  std::atomic<unsigned> next, serving;
  void lock() {
    for (const unsigned mine = next.fetch_add(1, relaxed); serving.load(acquire) != mine;) {
    }
  }
  void unlock() { serving.store(serving.load(relaxed) + 1, fixed ? release : relaxed); }
};

struct OmpAtomicWithoutFlush {
  int taken;
  void lock() {
    for (int was = 1; was != 0;) {
#pragma omp atomic capture
      {
        was = taken;
        taken = 1;
      }
    }
    flush();
  }
  void unlock() {
    flush();
#pragma omp atomic write
    taken = 0;
  }
  static void flush() {
    if (fixed) {
#pragma omp flush
    }
  }
};

struct TakenRelaxed {
  std::atomic<int> taken;
  void lock() {
    for (int free = 0; !taken.compare_exchange_weak(free, 1, fixed ? acquire : relaxed); free = 0) {
#ifdef __x86_64__
      asm volatile("pause");
#endif
    }
  }
  void unlock() { taken.store(0, release); }
};

struct FenceAfterTheStore {
  std::atomic<int> taken;
  void lock() {
    while (taken.exchange(1, acquire) != 0) {
    }
  }
  void unlock() {
    std::atomic_thread_fence(fixed ? release : relaxed);
    taken.store(0, relaxed);
    std::atomic_thread_fence(release);
  }
};

/// Burns's lock needs its store to come before its loads, which only seq_cst gives.
struct StoreThenLoad {
  static constexpr auto raising = fixed ? std::memory_order_seq_cst : release;
  static constexpr auto looking = fixed ? std::memory_order_seq_cst : acquire;
  std::atomic<bool> wants[2];
  void lock() {
    if (omp_get_thread_num() == 0) {
      for (wants[0].store(true, raising); wants[1].load(looking);) {
      }
      return;
    }
    for (wants[1].store(true, raising); wants[0].load(looking); wants[1].store(true, raising)) {
      for (wants[1].store(false, release); wants[0].load(acquire);) {
      }
    }
  }
  void unlock() { wants[omp_get_thread_num()].store(false, release); }
};

/// Its release is an update that keeps the value, and the next update passes that on.
struct ReleasedByAddingZero {
  std::atomic<int> taken;
  void lock() {
    while (taken.exchange(1, acquire) != 0) {
    }
  }
  void unlock() {
    taken.fetch_add(0, fixed ? release : relaxed);
    taken.exchange(0, relaxed);
  }
};

struct Box {
  long low, high, depth, width;
};
ATOMVERIFY_TYPE(Box, "box", long, long, long, long);

ATOMVERIFY_ADAPTER(ops) {
  list_locked<std::int8_t, TicketPassedRelaxed>(ops);
  list_locked<std::uint8_t, OmpAtomicWithoutFlush>(ops);
  list_locked<std::int16_t, TakenRelaxed>(ops);
  list_locked<std::uint16_t, FenceAfterTheStore>(ops);
  list_locked<std::int32_t, StoreThenLoad>(ops);
  list_locked<std::uint32_t, ReleasedByAddingZero>(ops);
  ops.exch<Box>([](Box* p, Box v) {
    static TakenRelaxed lock;
    lock.lock();
    const Box old = *p;
    *p = v;
    lock.unlock();
    return old;
  });
}
