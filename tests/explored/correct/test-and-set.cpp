// A test-and-test-and-set lock that yields after a while.
#include <atomic>
#include <thread>

#include "../guarded.hpp"

struct Lock {
  std::atomic<bool> taken{false};
  void lock() {
    while (taken.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; spins < 100 && taken.load(std::memory_order_relaxed); ++spins) {
      }
      std::this_thread::yield();
    }
  }
  void unlock() { taken.store(false, std::memory_order_release); }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
