// The functions that code built with -fsanitize=thread calls, as far as our own hooks use them too.
// ThreadSanitizer defines them in its worker, and access_hooks.cpp in the ordinary one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "atomverify/module/vocabulary.hpp"

extern "C" {
void __tsan_func_entry(void* caller);
void __tsan_func_exit();
void __tsan_acquire(void* object);
void __tsan_release(void* object);
void __tsan_write4(void* address);
void __tsan_read_range(void* address, std::size_t size);
void __tsan_write_range(void* address, std::size_t size);

/// X(bits, type)
#define ATOMVERIFY_ATOMIC_WIDTHS(X) \
  X(8, std::uint8_t)                \
  X(16, std::uint16_t) X(32, std::uint32_t) X(64, std::uint64_t) X(128, atomverify::Bits)

#define ATOMVERIFY_DECLARE(bits, T) \
  int __tsan_atomic##bits##_compare_exchange_strong(T*, T*, T, int, int);
ATOMVERIFY_ATOMIC_WIDTHS(ATOMVERIFY_DECLARE)
#undef ATOMVERIFY_DECLARE
}
