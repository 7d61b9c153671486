// What the vendors' atomic functions do, by the __atomic builtins. Each returns the old value.
#pragma once

#include "atomverify/emulation/common/coverage.hpp"
#include "atomverify/emulation/common/intrinsics.hpp"

namespace atomverify::emulation {

template <class T>
using WordLike =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

/// A GPU faults on a misaligned atomic, which x86 would let pass.
template <class T>
void require_aligned(const T* address) {
  if (reinterpret_cast<uintptr_t>(address) % sizeof(T) != 0) {
    __builtin_trap();
  }
}

template <class T>
WordLike<T>* word_at(T* address) {
  static_assert(sizeof(T) == sizeof(WordLike<T>));
  require_aligned(address);
  return reinterpret_cast<WordLike<T>*>(address);
}

/// Strong, and compares bits.
template <class T>
T compare_and_swap(T* address, T expected, T desired) {
  auto seen = bit_cast<WordLike<T>>(expected);
  __atomic_compare_exchange_n(word_at(address), &seen, bit_cast<WordLike<T>>(desired), false,
                              __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return bit_cast<T>(seen);
}

template <class T>
T exchange(T* address, T value) {
  return bit_cast<T>(
      __atomic_exchange_n(word_at(address), bit_cast<WordLike<T>>(value), __ATOMIC_RELAXED));
}

/// Stores `next(old)`: for what a GPU does in one instruction and the host cannot.
template <class T, class Next>
T update(T* address, Next next) {
  auto* word = word_at(address);
  auto seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(
      word, &seen, bit_cast<WordLike<T>>(static_cast<T>(next(bit_cast<T>(seen)))), false,
      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return bit_cast<T>(seen);
}

template <class T>
T fetch_add(T* address, T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(__atomic_fetch_add(word_at(address), value, __ATOMIC_RELAXED));
  } else {
    return update(address, [value](T old) { return old + value; });
  }
}

template <class T>
T fetch_sub(T* address, T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(__atomic_fetch_sub(word_at(address), value, __ATOMIC_RELAXED));
  } else {
    return fetch_add(address, -value);
  }
}

template <class T>
T fetch_and(T* address, T value) {
  return static_cast<T>(__atomic_fetch_and(word_at(address), value, __ATOMIC_RELAXED));
}

template <class T>
T fetch_or(T* address, T value) {
  return static_cast<T>(__atomic_fetch_or(word_at(address), value, __ATOMIC_RELAXED));
}

template <class T>
T fetch_xor(T* address, T value) {
  return static_cast<T>(__atomic_fetch_xor(word_at(address), value, __ATOMIC_RELAXED));
}

template <class T>
T fetch_min(T* address, T value) {
  return update(address, [value](T old) { return value < old ? value : old; });
}

template <class T>
T fetch_max(T* address, T value) {
  return update(address, [value](T old) { return value > old ? value : old; });
}

template <class T>
T fetch_inc_wrap(T* address, T limit) {
  return update(address, [limit](T old) { return old >= limit ? 0 : old + 1; });
}

template <class T>
T fetch_dec_wrap(T* address, T limit) {
  return update(address, [limit](T old) { return old == 0 || old > limit ? limit : old - 1; });
}

}  // namespace atomverify::emulation

// The vendors' functions are plain overloads. A template would accept types that they refuse, and
// so let a library skip the very fallback that is under test.
#define ATOMVERIFY_OVERLOAD(name, scope, operation, T) \
  ATOMVERIFY_AT_SCOPE##scope(name##scope, T, operation(address, value), T* address, T value)
#define ATOMVERIFY_CAS_OVERLOAD(scope, T)                                                       \
  ATOMVERIFY_AT_SCOPE##scope(atomicCAS##scope, T, compare_and_swap(address, expected, desired), \
                             T* address, T expected, T desired)
#define ATOMVERIFY_BITWISE_OVERLOADS(scope, T)        \
  ATOMVERIFY_OVERLOAD(atomicAnd, scope, fetch_and, T) \
  ATOMVERIFY_OVERLOAD(atomicOr, scope, fetch_or, T)   \
  ATOMVERIFY_OVERLOAD(atomicXor, scope, fetch_xor, T)
#define ATOMVERIFY_MIN_MAX_OVERLOADS(scope, T)        \
  ATOMVERIFY_OVERLOAD(atomicMin, scope, fetch_min, T) \
  ATOMVERIFY_OVERLOAD(atomicMax, scope, fetch_max, T)
#define ATOMVERIFY_WRAPPING_OVERLOADS(scope)                      \
  ATOMVERIFY_OVERLOAD(atomicInc, scope, fetch_inc_wrap, unsigned) \
  ATOMVERIFY_OVERLOAD(atomicDec, scope, fetch_dec_wrap, unsigned)

// The threads are in different blocks of one device, so only that scope is exercised. A direct call
// at another scope takes the first overload; the template is for a pointer to the function.
#define ATOMVERIFY_AT_SCOPE(name, T, call, ...) \
  inline T name(__VA_ARGS__) { return atomverify::emulation::call; }
#define ATOMVERIFY_AT_SCOPE_block(name, T, call, ...) \
  inline T name(__VA_ARGS__, ATOMVERIFY_CALLER) {     \
    unexercised(#name, caller);                       \
    return atomverify::emulation::call;               \
  }                                                   \
  template <class = void>                             \
  T name(__VA_ARGS__) {                               \
    ATOMVERIFY_UNEXERCISED(#name);                    \
    return atomverify::emulation::call;               \
  }
#define ATOMVERIFY_AT_SCOPE_system ATOMVERIFY_AT_SCOPE_block
