// One case of a switch on the mask clears its byte without an atomic update.
#include "../common.hpp"

std::uint32_t fetch_and(std::uint32_t* cell, std::uint32_t mask) {
  std::atomic_ref ref(*cell);
  switch (mask) {
    case 0: return ref.exchange(0);
    case 0xFFFFFFFF: return ref.load();
    case 0xFF00FFFF:
      if (!fixed) {
        const std::uint32_t old = ref.load();
        ref.store(old & mask);
        return old;
      }
      [[fallthrough]];
    default: return ref.fetch_and(mask);
  }
}

ATOMVERIFY_ADAPTER(ops) { ops.bit_and<std::uint32_t>(fetch_and); }
