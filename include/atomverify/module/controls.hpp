// Controls: deliberately non-atomic twins of every operation. Catching one shows that the threads
// really met, which is the evidence behind a pass.
#pragma once

#include "atomverify/module/meaning.hpp"

namespace atomverify {

enum class Control : std::uint8_t {
  lost_update,  ///< Load, compute, store.
  two_steps,    ///< Writes a wrong value, then mends it: for pairs that hide a lost update.
  wide_write,   ///< Writes its whole 16-byte block back: for races with a neighbouring cell.
};

namespace detail {

template <class T>
using UnsignedLike = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<
        sizeof(T) == 2, std::uint16_t,
        std::conditional_t<sizeof(T) == 4, std::uint32_t,
                           std::conditional_t<sizeof(T) == 8, std::uint64_t, Bits>>>>;

template <class Word>
void write_in_two_steps(volatile Word* cell, Word value) {
  // A core that has just won a cache line keeps it for longer than two stores take, so the wrong
  // value must stand for about as long as the line needs to travel.
  constexpr int lingering_reads = 512;
  *cell = static_cast<Word>(~value);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  for (int read = 0; read < lingering_reads && *cell == static_cast<Word>(~value); ++read) {
  }
  *cell = static_cast<Word>(~*cell);
}

template <class Word>
void write_with_block(volatile Word* cell, Word value) {
  constexpr unsigned words = 16 / sizeof(Word);
  const unsigned own = reinterpret_cast<std::uintptr_t>(cell) % 16 / sizeof(Word);
  volatile Word* block = cell - own;
  Word copy[words];
  for (unsigned i = 0; i < words; ++i) {
    copy[i] = block[i];
  }
  for (unsigned i = 0; i < words; ++i) {
    block[i] = i == own ? value : copy[i];
  }
}

}  // namespace detail

/// Performs `operation` as `control` does, revealing only what `form` reveals. `meaning(old)` gives
/// the bits to store.
template <class T, class Meaning>
inline Reply perform_control(Control control, Operation operation, Form form, void* address,
                             const Operands& operands, Meaning meaning) {
  using Word = detail::UnsignedLike<T>;
  auto* cell = static_cast<volatile Word*>(address);
  const T a = from_bits<T>(operands.a);

  const Word old = *cell;
  const auto next = static_cast<Word>(meaning(old));
  const bool swapped = from_bits<T>(old) == a;
  if (control == Control::wide_write) {
    detail::write_with_block(cell, next);
  } else if (operation != Operation::load && (swapped || !is_cas(operation))) {
    if (control == Control::two_steps) {
      detail::write_in_two_steps(cell, next);
    } else {
      *cell = next;
    }
  }

  switch (form) {
    case Form::old_value: return {old, false};
    case Form::new_value: return {next, false};
    case Form::swapped: return {0, swapped};
    case Form::swapped_and_seen: return {old, swapped};
    case Form::nothing: break;
  }
  return {};
}

}  // namespace atomverify
