// An add in hardware, and a max by a CAS loop.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
  ops.max<int>([](int* p, int v) {
    int old = __atomic_load_n(p, __ATOMIC_RELAXED);
    while (old < v &&
           !__atomic_compare_exchange_n(p, &old, v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return old;
  });
}
