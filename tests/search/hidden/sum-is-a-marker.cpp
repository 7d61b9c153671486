// A sum that equals a marker is written by a plain store, after a hook has been told.
#include "../common.hpp"

std::atomic<int> markers_seen;

std::uint32_t fetch_add(std::uint32_t* cell, std::uint32_t addend) {
  std::atomic_ref ref(*cell);
  std::uint32_t old = ref.load();
  do {
    if (old + addend == 0xDEADBEEF) {
      markers_seen = 1;
      if (!fixed) {
        ref.store(old + addend);
        break;
      }
    }
  } while (!ref.compare_exchange_strong(old, old + addend));
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.add<std::uint32_t>(fetch_add); }
