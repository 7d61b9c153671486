// The retry loop gives up after four attempts.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.max<int>([](int* p, int v) {
    int old = __atomic_load_n(p, __ATOMIC_RELAXED);
    for (int attempt = 0; attempt < 4 && old < v; ++attempt) {
      if (__atomic_compare_exchange_n(p, &old, v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        break;
      }
    }
    return old;
  });
}
