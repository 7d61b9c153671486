// The two take their locks in opposite orders.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <mutex>
#include <utility>

#ifdef SPIN
struct Lock {
  std::atomic<bool> taken{false};
  void lock() {
    while (taken.exchange(true)) {
    }
  }
  void unlock() { taken = false; }
};
#else
using Lock = std::mutex;
#endif

Lock first, second;

template <class Next>
int update(Lock& outer, Lock& inner, int* p, Next next) {
  const std::lock_guard outer_guard(outer);
  const std::lock_guard inner_guard(inner);
  return std::exchange(*p, next(*p));
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>(
      [](int* p, int v) { return update(first, second, p, [=](int old) { return old + v; }); });
  ops.exch<int>([](int* p, int v) { return update(second, first, p, [=](int) { return v; }); });
}
