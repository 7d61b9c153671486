#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, long>([](auto* p, auto v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
  ops.sub<int, long>([](auto* p, auto v) { return __atomic_fetch_sub(p, v, __ATOMIC_RELAXED); });
  ops.exch<int, long>([](auto* p, auto v) { return __atomic_exchange_n(p, v, __ATOMIC_RELAXED); });
  ops.bit_or<int, long>([](auto* p, auto v) { *p |= v; });
}
