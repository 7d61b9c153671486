// A fetch-add returns the new value.
// Seen in AdaptiveCpp PR 256.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return __atomic_add_fetch(p, v, __ATOMIC_RELAXED); });
}
