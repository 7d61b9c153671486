// A sequence lock's 8-bit stamp comes round while a reader is between the two halves.
// Seen in Nethermind PR 10717.
#include "../common.hpp"

using Stamp = std::conditional_t<fixed, std::uint64_t, std::uint8_t>;
std::atomic<Stamp> stamp;
std::mutex writers;

std::atomic_ref<std::uint32_t> half(std::uint64_t* cell, int which) {
  return std::atomic_ref(reinterpret_cast<std::uint32_t*>(cell)[which]);
}

void store(std::uint64_t* cell, std::uint64_t value) {
  const std::lock_guard held(writers);
  ++stamp;
  half(cell, 0) = static_cast<std::uint32_t>(value);
  half(cell, 1) = static_cast<std::uint32_t>(value >> 32);
  ++stamp;
}

std::uint64_t load(std::uint64_t* cell) {
  while (true) {
    const Stamp before = stamp;
    const std::uint64_t low = half(cell, 0);
    const std::uint64_t high = half(cell, 1);
    if (before % 2 == 0 && before == stamp) {
      return high << 32 | low;
    }
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.store<std::uint64_t>(store);
  ops.load<std::uint64_t>(load);
}
