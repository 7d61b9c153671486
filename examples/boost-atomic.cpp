// Boost.Atomic, from Debian's libboost-atomic-dev:
//   verify --adapter examples/boost-atomic.cpp --flags -lboost_atomic
#include <atomverify/adapter.hpp>
#include <boost/atomic/atomic_ref.hpp>

using Integers = atomverify::types<signed char, unsigned short, int, unsigned, long>;
using Numbers = atomverify::types<Integers, float, double>;

template <class T>
boost::atomic_ref<T> ref(T* p) {
  return boost::atomic_ref<T>(*p);
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Numbers>([](auto* p, auto v) { return ref(p).fetch_add(v); });
  ops.add<Numbers>([](auto* p, auto v) { ref(p).opaque_add(v); });
  ops.sub<Numbers>([](auto* p, auto v) { return ref(p).sub(v); }, atomverify::returns_new);
  ops.bit_and<Integers>([](auto* p, auto v) { return ref(p).fetch_and(v); });
  ops.bit_or<Integers>([](auto* p, auto v) { return ref(p).fetch_or(v); });
  ops.bit_xor<Integers>([](auto* p, auto v) { return ref(p).fetch_xor(v); });
  ops.exch<Numbers>([](auto* p, auto v) { return ref(p).exchange(v); });
  ops.cas<Numbers>([](auto* p, auto expected, auto desired) {
    const bool swapped = ref(p).compare_exchange_strong(expected, desired);
    return atomverify::cas_result{swapped, expected};
  });
  ops.cas_weak<Numbers>([](auto* p, auto e, auto d) { return ref(p).compare_exchange_weak(e, d); });
  ops.load<Numbers>([](auto* p) { return ref(p).load(); });
  ops.store<Numbers>([](auto* p, auto v) { ref(p).store(v); });
}
