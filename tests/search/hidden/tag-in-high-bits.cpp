// A value whose top 16 bits hold one tag is exchanged by a load and a store.
#include "../common.hpp"

std::uint64_t exchange(std::uint64_t* cell, std::uint64_t value) {
  std::atomic_ref ref(*cell);
  if (!fixed && value >> 48 == 0x7FF9) {
    const std::uint64_t old = ref.load();
    ref.store(value);
    return old;
  }
  return ref.exchange(value);
}

ATOMVERIFY_ADAPTER(ops) { ops.exch<std::uint64_t>(exchange); }
