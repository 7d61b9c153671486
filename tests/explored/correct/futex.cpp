// A lock that sleeps in the kernel.
#include <atomic>

#include "../guarded.hpp"

struct Lock {
  std::atomic<int> taken{0};
  void lock() {
    while (taken.exchange(1) != 0) {
      taken.wait(1);
    }
  }
  void unlock() {
    taken = 0;
    taken.notify_one();
  }
};

ATOMVERIFY_ADAPTER(ops) { list_under(ops, new Lock); }
