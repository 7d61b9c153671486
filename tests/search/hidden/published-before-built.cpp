// Double-checked locking publishes its object before the object has its lock.
// Seen in XRootD PR 251.
#include "../common.hpp"

struct Runtime {
  std::atomic<std::mutex*> lock;
};
std::atomic<Runtime*> runtime;
std::mutex start_up;

Runtime& started() {
  if (runtime == nullptr) {
    const std::lock_guard held(start_up);
    if (runtime == nullptr) {
      auto* made = new Runtime{};
      runtime = fixed ? nullptr : made;
      made->lock = new std::mutex;
      runtime = made;
    }
  }
  return *runtime;
}

int fetch_add(int* cell, int addend) {
  std::mutex* lock = started().lock;
  return lock == nullptr ? plain_add(cell, addend) : add_under(*lock, cell, addend);
}

ATOMVERIFY_ADAPTER(ops) { ops.add<int>(fetch_add); }
