// The words that an adapter's module and the harness share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "atomverify/module/operation_table.h"
#include "atomverify/module/target.hpp"

namespace atomverify {

enum class Operation : std::uint8_t {
#define ATOMVERIFY_ENUMERATOR(name, operands, domain, stored) name,
  ATOMVERIFY_OPERATIONS(ATOMVERIFY_ENUMERATOR)
#undef ATOMVERIFY_ENUMERATOR
  // Defined by an adapter, with so many operands.
  user_nullary,
  user_unary,
  user_binary,
  /// It has no cell, and takes part only in the tests of claimed orders.
  fence,
};

enum class MemoryOrder : std::uint8_t { relaxed, acquire, release, acq_rel, seq_cst };

enum class ValueType : std::uint8_t {
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  f16,
  bf16,
  u128
};

/// What a call gives back, and so what can be checked.
enum class Form : std::uint8_t { old_value, new_value, nothing, swapped, swapped_and_seen };

/// The deliberately non-atomic twins of an operation; see device/controls.h.
enum class Control : std::uint8_t {
  lost_update,  ///< Load, compute, store.
  two_steps,    ///< Writes a wrong value, then mends it: for pairs that hide a lost update.
  wide_write,   ///< Writes its whole 16-byte block back: for races with a neighbouring cell.
};

/// What surrounds a call, once it is inlined; see module/call_sites.hpp.
enum class CallSite : std::uint8_t {
  ordinary,          ///< Nothing.
  literal,           ///< Its operands are constants.
  repeated,          ///< The same call comes first, and then a plain write of the initial value.
  between_accesses,  ///< A plain write of the cell, and a plain read; values are live across it.
};

/// The types on which an operation has a meaning.
enum class Domain : std::uint8_t { numbers, integers };

/// The bytes of a value or of a block of memory, lowest address in the lowest bits.
__extension__ using Bits = unsigned __int128;
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "atomverify needs a little-endian target");

struct Operands {
  Bits a = 0;
  Bits b = 0;
};

/// What a call gave back. The parts that its form does not reveal are zero.
struct Reply {
  Bits value = 0;
  bool swapped = false;
  /// Values that its caller held across it have changed.
  bool caller_damaged = false;
};

inline constexpr std::size_t max_type_size = 64;

/// The operands and the result of a call on a struct, or of a meaning, which finds the old value in
/// `value`.
struct alignas(8) CallBytes {
  unsigned char a[max_type_size];
  unsigned char b[max_type_size];
  unsigned char value[max_type_size];
  /// The CAS has swapped, or the meaning is defined for these values.
  bool succeeded;
};

ATOMVERIFY_FUNCTION constexpr std::size_t round_up(std::size_t number, std::size_t step) {
  return (number + step - 1) / step * step;
}

ATOMVERIFY_FUNCTION constexpr bool is_user_defined(Operation operation) {
  return operation >= Operation::user_nullary && operation <= Operation::user_binary;
}

ATOMVERIFY_FUNCTION constexpr int operand_count(Operation operation) {
#define ATOMVERIFY_ROW(name, operands, domain, stored) operands,
  constexpr int counts[] = {ATOMVERIFY_OPERATIONS(ATOMVERIFY_ROW) 0, 1, 2, 0};
#undef ATOMVERIFY_ROW
  return counts[static_cast<int>(operation)];
}

ATOMVERIFY_FUNCTION constexpr Domain domain_of(Operation operation) {
#define ATOMVERIFY_ROW(name, operands, domain, stored) Domain::domain,
  constexpr Domain domains[] = {ATOMVERIFY_OPERATIONS(ATOMVERIFY_ROW)};
#undef ATOMVERIFY_ROW
  return operation >= Operation::user_nullary ? Domain::numbers
                                              : domains[static_cast<int>(operation)];
}

ATOMVERIFY_FUNCTION constexpr int size_of(ValueType type) {
  constexpr int sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 2, 2, 16};
  return sizes[static_cast<int>(type)];
}

ATOMVERIFY_FUNCTION constexpr bool is_cas(Operation operation) {
  return operation == Operation::cas || operation == Operation::cas_weak;
}

ATOMVERIFY_FUNCTION constexpr bool acquires(MemoryOrder order) {
  return order == MemoryOrder::acquire || order >= MemoryOrder::acq_rel;
}

ATOMVERIFY_FUNCTION constexpr bool releases(MemoryOrder order) {
  return order >= MemoryOrder::release;
}

ATOMVERIFY_FUNCTION constexpr bool is_valid_for(Operation operation, MemoryOrder order) {
  return order == MemoryOrder::seq_cst || (!(operation == Operation::load && releases(order)) &&
                                           !(operation == Operation::store && acquires(order)));
}

template <class T>
ATOMVERIFY_FUNCTION T from_bits(Bits bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class T>
ATOMVERIFY_FUNCTION Bits to_bits(T value) {
  std::conditional_t<sizeof(T) <= 8, std::uint64_t, Bits> bits = 0;
  static_assert(sizeof(T) <= sizeof(bits));
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

}  // namespace atomverify
