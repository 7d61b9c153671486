// A library that takes every order. -D WEAKEN='condition' drops an order where the condition holds
// of `call` and `order`: seq_cst to acq_rel, and the others to relaxed.
#include <atomic>
#include <atomverify/adapter.hpp>

#ifndef WEAKEN
#define WEAKEN false
#endif

enum Call { load, store, add, cas, failed_cas, maximum, unchanged_maximum, fence };
enum Order { relaxed, consume, acquire, release, acq_rel, seq_cst };

constexpr int given([[maybe_unused]] Call call, std::memory_order claimed) {
  auto order = static_cast<Order>(claimed);
  if (call == failed_cas || call == unchanged_maximum) {
    order = order == release ? relaxed : order == acq_rel ? acquire : order;
  }
  if (!(WEAKEN)) {
    return order;
  }
  if (order != seq_cst) {
    return relaxed;
  }
  return call == store ? release : call == load ? acquire : acq_rel;
}

template <Call call, class Claimed>
constexpr int order_of = given(call, Claimed::value);

template <class T, class Claimed>
atomverify::cas_result<T> compare_and_swap(T* p, T expected, T desired, Claimed) {
  constexpr int failure = order_of<failed_cas, Claimed>;
  constexpr int success = order_of<cas, Claimed> < failure ? failure : order_of<cas, Claimed>;
  const bool swapped = __atomic_compare_exchange_n(p, &expected, desired, false, success, failure);
  return {swapped, expected};
}

template <class T, class Claimed>
T fetch_max(T* p, T v, Claimed) {
  constexpr int reading = order_of<unchanged_maximum, Claimed>;
  T old = __atomic_load_n(p, reading);
  while (old < v &&
         !__atomic_compare_exchange_n(p, &old, v, false, order_of<maximum, Claimed>, reading)) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  using atomverify::every_order;
  ops.load<int, char>([]<class O>(auto* p, O) { return __atomic_load_n(p, order_of<load, O>); },
                      every_order);
  ops.store<int, char>(
      []<class O>(auto* p, auto v, O) { __atomic_store_n(p, v, order_of<store, O>); }, every_order);
  ops.add<int, char>(
      []<class O>(auto* p, auto v, O) { return __atomic_fetch_add(p, v, order_of<add, O>); },
      every_order);
  ops.cas<int>([](int* p, int e, int d, auto order) { return compare_and_swap(p, e, d, order); },
               every_order);
  ops.max<int>([](int* p, int v, auto order) { return fetch_max(p, v, order); }, every_order);
  ops.fence([]<class O>(O) { __atomic_thread_fence(order_of<fence, O>); }, every_order);
}
