// Many ways to update one cell, none of them atomic with all the others.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <mutex>
#include <utility>

std::mutex mutex;
std::atomic<bool> taken;
std::atomic<unsigned> next_ticket, now_serving;

template <class Next>
unsigned under_spin_lock(unsigned* p, int spins, Next next) {
  // With no spins left it barges in.
  while (taken.exchange(true) && --spins != 0) {
  }
  const unsigned old = std::exchange(*p, next(*p));
  taken = false;
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned, unsigned short>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
  ops.sub<unsigned>([](auto* p, auto v) { return std::exchange(*p, *p - v); });
  ops.max<unsigned>([](auto* p, auto v) {
    unsigned old = __atomic_load_n(p, 0);
    while (old < v && !__atomic_compare_exchange_n(p, &old, v, true, 0, 0)) {
    }
    return old;
  });
  ops.cas_weak<unsigned>(
      [](auto* p, auto e, auto d) { return __atomic_compare_exchange_n(p, &e, d, true, 0, 0); });
  ops.exch<unsigned>([](auto* p, auto v) {
    const std::scoped_lock lock(mutex);
    return std::exchange(*p, v);
  });
  ops.inc<unsigned>([](auto* p) {
    const std::unique_lock lock(mutex, std::try_to_lock);
    return lock ? (*p)++ : __atomic_fetch_add(p, 1, 0);
  });
  ops.bit_xor<unsigned>(
      [](auto* p, auto v) { return under_spin_lock(p, -1, [=](auto old) { return old ^ v; }); });
  ops.bit_or<unsigned>(
      [](auto* p, auto v) { return under_spin_lock(p, 20, [=](auto old) { return old | v; }); });
  ops.load<unsigned>([](auto* p) { return __atomic_load_n(p, 0); });
  ops.dec<unsigned>([](auto* p) {
    const unsigned ticket = next_ticket.fetch_add(1, std::memory_order_relaxed);
    while (now_serving.load(std::memory_order_relaxed) != ticket) {
    }
    const unsigned old = (*p)--;
    now_serving.store(ticket + 1, std::memory_order_relaxed);
    return old;
  });
  ops.min<unsigned>([](auto* p, auto v) {
    for (;;) {
      if (unsigned old = *p; old <= v || __atomic_compare_exchange_n(p, &old, v, false, 0, 0)) {
        return old;
      }
    }
  });
}
