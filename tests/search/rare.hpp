// Atomic updates with one rare path, which is faulty unless FIXED is defined.
#pragma once

#include <atomic>
#include <atomverify/adapter.hpp>
#include <bit>
#include <cstdint>

#ifdef FIXED
constexpr bool faulty = false;
#else
constexpr bool faulty = true;
#endif

/// A CAS loop. Where `is_rare(old, retries)`, it makes a plain store instead.
template <class T, class Next, class IsRare>
T update(T* p, Next next, IsRare is_rare) {
  std::atomic_ref cell(*p);
  T old = cell.load();
  for (int retries = 0;; ++retries) {
    if (faulty && is_rare(old, retries)) {
      cell.store(next(old));
      return old;
    }
    if (cell.compare_exchange_strong(old, next(old))) {
      return old;
    }
  }
}

/// An add that is not atomic where `is_rare(old, operand)`.
template <class IsRare>
auto racy_add(IsRare is_rare) {
  return [=]<class T>(T* p, T v) {
    return update(
        p, [=](T old) { return static_cast<T>(old + v); },
        [=](T old, int) { return is_rare(old, v); });
  };
}

/// An add that returns a wrong value where `is_rare(old, operand)`.
template <class IsRare>
auto wrong_add(IsRare is_rare) {
  return [=]<class T>(T* p, T v) {
    const T old = std::atomic_ref(*p).fetch_add(v);
    return faulty && is_rare(old, v) ? T{42} : old;
  };
}

inline constexpr auto exchange = []<class T>(T* p, T v) { return std::atomic_ref(*p).exchange(v); };
