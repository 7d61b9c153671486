// The harness's own accesses to a struct: plain ones, of the widest word that its place allows.
#pragma once

#include "atomverify/module/vocabulary.hpp"

namespace atomverify::detail {

/// Calls `access(word, offset)` for each word, which is volatile.
template <class Access>
ATOMVERIFY_INLINE void for_each_word(unsigned char* memory, unsigned size, Access access) {
  const auto both = reinterpret_cast<std::uintptr_t>(memory) | size;
  const unsigned step = both % 8 == 0 ? 8 : both % 4 == 0 ? 4 : 1;
#ifndef ATOMVERIFY_HOST
#pragma unroll 1
#endif
  for (unsigned at = 0; at < size; at += step) {
    if (step == 8) {
      access(reinterpret_cast<volatile std::uint64_t*>(memory + at), at);
    } else if (step == 4) {
      access(reinterpret_cast<volatile std::uint32_t*>(memory + at), at);
    } else {
      access(static_cast<volatile unsigned char*>(memory + at), at);
    }
  }
}

ATOMVERIFY_INLINE void read_bytes(unsigned char* copy, unsigned char* memory, unsigned size) {
  for_each_word(memory, size, [=](auto* word, unsigned at) {
    const auto bits = *word;
    __builtin_memcpy(copy + at, &bits, sizeof bits);
  });
}

ATOMVERIFY_INLINE void write_bytes(unsigned char* memory, const unsigned char* copy, unsigned size,
                                   bool inverted = false) {
  for_each_word(memory, size, [=](auto* word, unsigned at) {
    std::remove_cv_t<std::remove_pointer_t<decltype(word)>> bits;
    __builtin_memcpy(&bits, copy + at, sizeof bits);
    *word = inverted ? static_cast<decltype(bits)>(~bits) : bits;
  });
}

}  // namespace atomverify::detail
