// Claimed orders: std::atomic_ref, with each order that is valid for each operation.
//   verify --adapter examples/memory-orders.cpp
#include <atomic>
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  using atomverify::every_order;
  using std::atomic_ref;
  ops.load<int, double>([](auto* p, auto order) { return atomic_ref(*p).load(order); },
                        every_order);
  ops.store<int, double>([](auto* p, auto v, auto order) { atomic_ref(*p).store(v, order); },
                         every_order);
  ops.add<int, double>(
      [](auto* p, auto v, auto order) { return atomic_ref(*p).fetch_add(v, order); }, every_order);
  ops.exch<int, double>(
      [](auto* p, auto v, auto order) { return atomic_ref(*p).exchange(v, order); }, every_order);
  ops.cas<int, double>(
      [](auto* p, auto expected, auto desired, auto order) {
        const bool swapped = atomic_ref(*p).compare_exchange_strong(expected, desired, order);
        return atomverify::cas_result{swapped, expected};
      },
      every_order);
  ops.fence([](auto order) { std::atomic_thread_fence(order); }, every_order);

  // The operators take no order, and promise the strongest.
  ops.inc<int>([](int* p) { return ++atomic_ref(*p); },
               atomverify::returns_new | atomverify::seq_cst);
}
