// Type lists and arithmetic that several built-in subjects share.
#pragma once

#include <atomverify/adapter.hpp>
#include <cstdint>

namespace subjects {

using WordIntegers = atomverify::types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
using Integers =
    atomverify::types<WordIntegers, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>;
using Words = atomverify::types<WordIntegers, float, double>;
using Numbers = atomverify::types<Integers, float, double>;

// Each gives the value to store, from the old one and the operand.
constexpr auto sum = [](auto old, auto v) { return static_cast<decltype(v)>(old + v); };
constexpr auto difference = [](auto old, auto v) { return static_cast<decltype(v)>(old - v); };
constexpr auto smaller = [](auto old, auto v) { return v < old ? v : old; };
constexpr auto larger = [](auto old, auto v) { return v > old ? v : old; };
constexpr auto replaced = [](auto, auto v) { return v; };
constexpr auto product = [](auto old, auto v) {
  // Without the unsigned factor, 16-bit operands are promoted to int and can overflow it.
  return static_cast<decltype(v)>(1U * old * v);
};
constexpr auto wrapped_up = [](auto old, auto limit) {
  return static_cast<decltype(limit)>(old >= limit ? 0 : old + 1);
};
constexpr auto wrapped_down = [](auto old, auto limit) {
  return static_cast<decltype(limit)>(old == 0 || old > limit ? limit : old - 1);
};

/// Not atomic: for use under a lock.
template <class T, class Next>
T update_plainly(T* p, T v, Next next) {
  const T old = *p;
  *p = next(old, v);
  return old;
}

/// Not atomic: for use under a lock.
template <class T>
T cas_plainly(T* p, T expected, T desired) {
  const T old = *p;
  if (old == expected) {
    *p = desired;
  }
  return old;
}

template <class T, class Next>
T update_by_cas(T* p, T v, Next next) {
  T old;
  __atomic_load(p, &old, __ATOMIC_RELAXED);
  T desired = next(old, v);
  while (!__atomic_compare_exchange(p, &old, &desired, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    desired = next(old, v);
  }
  return old;
}

}  // namespace subjects
