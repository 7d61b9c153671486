// After 2,000 spins the lock is taken by load and store.
#include <atomic>

#include "../guarded.hpp"

struct Lock {
  std::atomic<bool> taken{false};
  void lock() {
    for (int spins = 0; spins < 2000; ++spins) {
      if (!taken.exchange(true)) {
        return;
      }
    }
    while (taken) {
    }
    taken = true;
  }
  void unlock() { taken = false; }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
