// std::atomic_ref, with CAS loops for what it lacks.
#include <atomic>
#include <atomverify/adapter.hpp>

#include "common.hpp"

using namespace subjects;
using std::atomic_ref;

constexpr auto relaxed = std::memory_order_relaxed;

template <class T, class Next>
T update(T* p, T v, Next next) {
  const atomic_ref<T> cell(*p);
  T old = cell.load(relaxed);
  while (!cell.compare_exchange_weak(old, next(old, v), relaxed)) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Numbers>([](auto* p, auto v) { return atomic_ref(*p).fetch_add(v, relaxed); });
  ops.sub<Numbers>([](auto* p, auto v) { return atomic_ref(*p).fetch_sub(v, relaxed); });
  ops.mul<Numbers>([](auto* p, auto v) { return update(p, v, product); });
  ops.min<Numbers>([](auto* p, auto v) { return update(p, v, smaller); });
  ops.max<Numbers>([](auto* p, auto v) { return update(p, v, larger); });
  ops.bit_and<Integers>([](auto* p, auto v) { return atomic_ref(*p).fetch_and(v, relaxed); });
  ops.bit_or<Integers>([](auto* p, auto v) { return atomic_ref(*p).fetch_or(v, relaxed); });
  ops.bit_xor<Integers>([](auto* p, auto v) { return atomic_ref(*p).fetch_xor(v, relaxed); });
  ops.exch<Numbers>([](auto* p, auto v) { return atomic_ref(*p).exchange(v, relaxed); });
  ops.inc<Integers>([](auto* p) { return ++atomic_ref(*p); }, atomverify::returns_new);
  ops.dec<Integers>([](auto* p) { return atomic_ref(*p)--; });
  ops.inc_wrap<Integers>([](auto* p, auto limit) { return update(p, limit, wrapped_up); });
  ops.dec_wrap<Integers>([](auto* p, auto limit) { return update(p, limit, wrapped_down); });
  ops.cas<Numbers>([](auto* p, auto expected, auto desired) {
    const bool swapped = atomic_ref(*p).compare_exchange_strong(expected, desired, relaxed);
    return atomverify::cas_result{swapped, expected};
  });
  ops.cas_weak<Numbers>([](auto* p, auto expected, auto desired) {
    return atomic_ref(*p).compare_exchange_weak(expected, desired, relaxed);
  });
  ops.load<Numbers>([](auto* p) { return atomic_ref(*p).load(relaxed); });
  ops.store<Numbers>([](auto* p, auto v) { atomic_ref(*p).store(v, relaxed); });
}
