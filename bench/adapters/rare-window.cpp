// One call of add in every PERIOD takes a path that is not atomic.
#include <atomverify/adapter.hpp>

long rarely_plain_add(long* p, long v) {
  static thread_local long calls = 0;
  if (++calls % PERIOD != 0) {
    return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
  }
  const long old = *static_cast<volatile long*>(p);
  *static_cast<volatile long*>(p) = old + v;
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<long>([](long* p, long v) { return rarely_plain_add(p, v); });
  ops.sub<long>([](long* p, long v) { return __atomic_fetch_sub(p, v, __ATOMIC_RELAXED); });
  ops.exch<long>([](long* p, long v) { return __atomic_exchange_n(p, v, __ATOMIC_RELAXED); });
  ops.bit_or<long>([](long* p, long v) { return __atomic_fetch_or(p, v, __ATOMIC_RELAXED); });
}
