// Each adapter here has one fault for each type, and none with -D FIXED. The types share no locks,
// so only case 4 holds.
#pragma once

#include <atomic>
#include <atomverify/adapter.hpp>
#include <cstdint>
#include <mutex>
#include <utility>

#ifdef FIXED
inline constexpr bool fixed = true;
#else
inline constexpr bool fixed = false;
#endif

template <class T>
T plain_add(T* cell, T addend) {
  const T old = *cell;
  *cell = static_cast<T>(old + addend);
  return old;
}

template <class T, class Lock>
T add_under(Lock& lock, T* cell, T addend) {
  const std::lock_guard held(lock);
  return plain_add(cell, addend);
}

struct SpinLock {
  void lock() {
    while (taken.exchange(true)) {
    }
  }
  void unlock() { taken = false; }

  std::atomic<bool> taken = false;
};

inline std::uintptr_t address_of(const void* cell) {
  return reinterpret_cast<std::uintptr_t>(cell);
}
