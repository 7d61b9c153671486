// An add in hardware, a max by a CAS loop, and adds under a test-and-set lock and a ticket lock.
#include <atomverify/adapter.hpp>

int taken;
unsigned next_ticket, now_serving;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
  ops.max<int>([](int* p, int v) {
    int old = __atomic_load_n(p, __ATOMIC_RELAXED);
    while (old < v &&
           !__atomic_compare_exchange_n(p, &old, v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return old;
  });
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    while (__atomic_exchange_n(&taken, 1, __ATOMIC_ACQUIRE) != 0) {
    }
    const unsigned old = *p;
    *p = old + v;
    __atomic_store_n(&taken, 0, __ATOMIC_RELEASE);
    return old;
  });
  ops.add<long>([](long* p, long v) {
    const unsigned ticket = __atomic_fetch_add(&next_ticket, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&now_serving, __ATOMIC_ACQUIRE) != ticket) {
    }
    const long old = *p;
    *p = old + v;
    __atomic_store_n(&now_serving, ticket + 1, __ATOMIC_RELEASE);
    return old;
  });
}
