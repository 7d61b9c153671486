// The count of the threads at a lock comes round, so that a fourth takes it for free.
#include "../common.hpp"

struct CountingLock {
  void lock() {
    if (present.fetch_add(1) % (fixed ? 1 << 20 : 3) != 0) {
      while (!handed_over.exchange(false)) {
      }
    }
  }
  void unlock() {
    if (present.fetch_sub(1) != 1) {
      handed_over = true;
    }
  }

  std::atomic<unsigned> present;
  std::atomic<bool> handed_over;
} guard;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* cell, int addend) { return add_under(guard, cell, addend); });
}
