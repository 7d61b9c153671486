// After a failed CAS, max converts the cell's bits to a number instead of reinterpreting them.
// Seen in Spectator PR 874.
#include <bit>

#include "../common.hpp"

void store_max(double* cell, double value) {
  std::atomic_ref bits(*reinterpret_cast<std::int64_t*>(cell));
  auto seen = std::bit_cast<double>(bits.load());
  while (value > seen) {
    auto expected = std::bit_cast<std::int64_t>(seen);
    if (bits.compare_exchange_strong(expected, std::bit_cast<std::int64_t>(value))) {
      return;
    }
    seen = fixed ? std::bit_cast<double>(bits.load()) : static_cast<double>(bits.load());
  }
}

ATOMVERIFY_ADAPTER(ops) { ops.max<double>(store_max); }
