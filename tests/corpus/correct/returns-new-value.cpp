// A fetch-add returns the old value.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
}
