// It traps if a second thread is inside.
#include <atomic>
#include <atomverify/adapter.hpp>

std::atomic<int> inside;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    if (inside++ > 0) {
      __builtin_trap();
    }
    __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
    --inside;
  });
}
