// Inlines an operation into a few small callers. Assembly with wrong constraints, and a path for
// literal operands, go wrong only there.
//
// Each caller gives what one ordinary call gives, so the oracle judges it as one. It does only what
// any program may do with a cell that no other thread uses, and copies the cell as bytes, which
// alias every type. So no correct operation can fail here, however relaxed, and whatever the
// compiler merges or moves.
#pragma once

#include "atomverify/module/call.hpp"
#include "atomverify/module/literals.hpp"

namespace atomverify::detail {

/// The operands must be among the operation's literals.
template <Operation operation, class T, int index = 0, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call_with_literals([[maybe_unused]] Function& function,
                                                  [[maybe_unused]] void* cell,
                                                  [[maybe_unused]] const Operands& operands) {
  constexpr Literals literals = literals_for(operation, TypeName<T>::type);
  if constexpr (index == literals.count) {
    return {};
  } else {
    constexpr Bits a = literal_bits(TypeName<T>::type, literals.a[index]);
    constexpr Bits b = literal_bits(TypeName<T>::type, literals.b[index]);
    if (index + 1 == literals.count ||
        static_cast<std::uint64_t>(operands.a) == static_cast<std::uint64_t>(a)) {
      return call<operation, T>(function, cell, {a, b});
    }
    return call_with_literals<operation, T, index + 1>(function, cell, operands);
  }
}

template <int size>
using Word =
    std::conditional_t<size <= 2, std::conditional_t<size == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<size == 4, std::uint32_t,
                                          std::conditional_t<size == 8, std::uint64_t, Bits>>>;

/// Keeps a compiler from joining the halves of a cell into one access.
template <class Half>
ATOMVERIFY_ALWAYS_INLINE Half kept_apart(Half half) {
#if defined(ATOMVERIFY_HOST) && !defined(ATOMVERIFY_EMULATED)
  asm("" : "+r"(half));
#endif
  return half;
}

/// Half by half, so that it shows if assembly declares only a part of the cell.
template <int size>
ATOMVERIFY_ALWAYS_INLINE Word<size> read_plainly(const void* cell) {
  constexpr int half = (size + 1) / 2;
  const auto* bytes = static_cast<const char*>(__builtin_assume_aligned(cell, size));
  Word<half> low;
  Word<half> high;
  __builtin_memcpy(&low, bytes, half);
  __builtin_memcpy(&high, bytes + (size - half), half);
  return static_cast<Word<size>>(kept_apart(low) | Word<size>{kept_apart(high)}
                                                       << 8 * (size - half));
}

template <int size>
ATOMVERIFY_ALWAYS_INLINE void write_plainly(void* cell, Word<size> value) {
  constexpr int half = (size + 1) / 2;
  auto* bytes = static_cast<char*>(__builtin_assume_aligned(cell, size));
  const auto low = kept_apart(static_cast<Word<half>>(value));
  const auto high = kept_apart(static_cast<Word<half>>(value >> 8 * (size - half)));
  __builtin_memcpy(bytes, &low, half);
  __builtin_memcpy(bytes + (size - half), &high, half);
}

/// The cell holds a wrong value before it gets the right one, so it shows if the compiler drops a
/// write, or moves it past the call.
template <int size>
ATOMVERIFY_ALWAYS_INLINE void write_afresh(void* cell, Word<size> value) {
  write_plainly<size>(cell, static_cast<Word<size>>(~value));
  asm volatile("" ::: "memory");
  write_plainly<size>(cell, value);
}

/// The compiler may reuse whatever the first call is not declared to change, or the call itself.
template <Operation operation, class T, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call_repeatedly(Function& function, void* cell, Operands operands) {
  constexpr int size = sizeof(T);
  const Word<size> initial = read_plainly<size>(cell);
  if constexpr (operation == Operation::load) {
    write_plainly<size>(cell, 0);
  }
  const Reply first = call<operation, T>(function, cell, operands);
  write_plainly<size>(cell, initial);
  const Reply second = call<operation, T>(function, cell, operands);
  [[maybe_unused]] const volatile auto used =
      static_cast<std::uint64_t>(first.value + first.swapped);
  return second;
}

/// The cell is left with what the caller read there.
template <Operation operation, class T, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call_between_accesses(Function& function, void* cell,
                                                     Operands operands) {
  constexpr int size = sizeof(T);
  write_afresh<size>(cell, read_plainly<size>(cell));
  const Reply reply = call<operation, T>(function, cell, operands);
  write_afresh<size>(cell, read_plainly<size>(cell));
  return reply;
}

#if defined(ATOMVERIFY_HOST) || defined(ATOMVERIFY_EMULATED)

// More values than there are registers, so that every register which the call does not declare
// holds one, and the red zone too.
// clang-format off
#define ATOMVERIFY_SEVEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6)
#ifdef __x86_64__
#define ATOMVERIFY_LIVE_WORDS(X) ATOMVERIFY_SEVEN(X, a) ATOMVERIFY_SEVEN(X, b)
#else
#define ATOMVERIFY_LIVE_WORDS(X) \
  ATOMVERIFY_SEVEN(X, a) ATOMVERIFY_SEVEN(X, b) ATOMVERIFY_SEVEN(X, c) ATOMVERIFY_SEVEN(X, d)
#endif
// clang-format on

static const volatile std::uint64_t live_word = 0x5A3C96E1C3A5694B;
static const volatile double live_number = 1234.5625;

template <Operation operation, class T, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call_among_live_values(Function& function, void* cell,
                                                      Operands operands) {
#define ATOMVERIFY_KEEP(name) const std::uint64_t name = live_word;
#define ATOMVERIFY_CHECK(name) changed |= (name) ^ live_word;
  const double x = live_number;
  const double y = live_number;
  ATOMVERIFY_LIVE_WORDS(ATOMVERIFY_KEEP)
  Reply reply = call_between_accesses<operation, T>(function, cell, operands);
  std::uint64_t changed = 0;
  ATOMVERIFY_LIVE_WORDS(ATOMVERIFY_CHECK)
  reply.caller_damaged = changed != 0 || x != live_number || y != live_number;
  return reply;
#undef ATOMVERIFY_KEEP
#undef ATOMVERIFY_CHECK
}

#undef ATOMVERIFY_LIVE_WORDS
#undef ATOMVERIFY_SEVEN
#endif

/// An ordinary call with a result has a function of its own, so here that site drops the result.
template <Operation operation, class T, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call_at(CallSite site, Function& function, void* cell,
                                       const Operands& operands) {
  switch (site) {
    case CallSite::literal: return call_with_literals<operation, T>(function, cell, operands);
    case CallSite::repeated: return call_repeatedly<operation, T>(function, cell, operands);
    case CallSite::between_accesses:
#if defined(ATOMVERIFY_HOST) || defined(ATOMVERIFY_EMULATED)
      return call_among_live_values<operation, T>(function, cell, operands);
#else
      return call_between_accesses<operation, T>(function, cell, operands);
#endif
    case CallSite::ordinary: break;
  }
  call<operation, T>(function, cell, operands);
  return {};
}

}  // namespace atomverify::detail
