// Where a byte lies in its aligned word, for hardware that has no byte atomics.
#pragma once

#include <cstdint>

struct ByteInWord {
  explicit ByteInWord(void* byte) {
    const auto address = reinterpret_cast<std::uintptr_t>(byte);
    word = reinterpret_cast<std::uint32_t*>(address - address % 4);
    shift = 8 * (address % 4);
    mask = 0xffU << shift;
  }

  std::uint32_t* word;
  unsigned shift;
  std::uint32_t mask;
};
