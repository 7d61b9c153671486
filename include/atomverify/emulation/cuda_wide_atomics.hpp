// CAS and exchange of 16 bytes.
#pragma once

#include "atomverify/emulation/common/atomic_operations.hpp"

namespace atomverify::emulation {

template <class T>
using IfWide =
    std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16 && std::is_trivially_copyable_v<T>, T>;

__extension__ using WideWord = unsigned __int128;

/// At this size the __atomic builtins would call libatomic, which the module does not link.
/// So would this one, if clang inlined it into a caller without cx16.
#ifdef __x86_64__
[[gnu::target("cx16"), gnu::noinline]]
#endif
inline WideWord swap_wide_word(void* address, WideWord expected, WideWord desired) {
  return __sync_val_compare_and_swap(static_cast<WideWord*>(address), expected, desired);
}

template <class T>
T wide_compare_and_swap(T* address, T expected, T desired) {
  require_aligned(address);
  return bit_cast<T>(
      swap_wide_word(address, bit_cast<WideWord>(expected), bit_cast<WideWord>(desired)));
}

template <class T>
T wide_exchange(T* address, T value) {
  require_aligned(address);
  for (WideWord assumed = 0;;) {
    const WideWord seen = swap_wide_word(address, assumed, bit_cast<WideWord>(value));
    if (seen == assumed) {
      return bit_cast<T>(seen);
    }
    assumed = seen;
  }
}

}  // namespace atomverify::emulation
