// The two take their locks in opposite orders.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <mutex>
#include <thread>
#include <utility>

#ifdef SPIN
struct Lock {
  std::atomic<int> taken{0};
  void lock() {
    while (taken.exchange(1) != 0) {
#if defined(SLEEP)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
#elif defined(FUTEX)
      taken.wait(1);
#endif
    }
  }
  void unlock() {
    taken = 0;
#ifdef FUTEX
    taken.notify_one();
#endif
  }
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
