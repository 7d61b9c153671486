// Two counters under a lock without order, which a stale read finds unequal. -D BARRIER mends that
// on x86.
#include <cstdlib>

#include "locked.hpp"

void barrier() {
#ifdef BARRIER
  std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
}

Fenced<barrier> lock;
unsigned begun, ended;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    lock.lock();
    if (begun++ != ended++) {
      std::abort();
    }
    lock.unlock();
    return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
  });
}
