// Once exch has been called often, add takes a path that returns the new value in place of the old.
#include <atomverify/adapter.hpp>
static int exchanges;
static int add(int* p, int v) {
#ifndef FIXED
  if (__atomic_load_n(&exchanges, 0) > 100) {
    return __atomic_add_fetch(p, v, 5);
  }
#endif
  return __atomic_fetch_add(p, v, 5);
}
ATOMVERIFY_ADAPTER(ops) {
  ops.exch<int>([](int* p, int v) {
    __atomic_fetch_add(&exchanges, 1, 0);
    return __atomic_exchange_n(p, v, 5);
  });
  ops.add<int>(add);
}
