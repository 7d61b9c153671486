// After 700 failed attempts a multiplication takes a lock, which the other callers do not.
#include "../common.hpp"

unsigned fetch_mul(unsigned* cell, unsigned factor) {
  static std::mutex lock;
  std::atomic_ref ref(*cell);
  for (int attempt = 0; fixed || attempt < 700; ++attempt) {
    if (unsigned old = ref.load(); ref.compare_exchange_strong(old, old * factor)) {
      return old;
    }
  }
  const std::lock_guard held(lock);
  const unsigned old = ref.load();
  ref.store(old * factor);
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.mul<unsigned>(fetch_mul); }
