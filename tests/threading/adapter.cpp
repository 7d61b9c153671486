#include <atomverify/adapter.hpp>

// Relaxed, so that the subject orders nothing that the harness should.
ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned, unsigned long>(
      [](auto* p, auto v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
  ops.exch<unsigned>([](auto* p, auto v) { return __atomic_exchange_n(p, v, __ATOMIC_RELAXED); });
}
