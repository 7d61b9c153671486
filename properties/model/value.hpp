// Values as bits, and their place in a block of memory.
#pragma once

#include <cstdint>
#include <limits>

#include "model/members.hpp"
#include "model/narrow_float.hpp"

namespace atomverify {

/// Every scenario plays in one aligned block of this many bytes.
inline constexpr int block_size = sizeof(Bits);

/// Calls `function` with a zero of the C++ type that stands for `type`.
template <class Function>
constexpr decltype(auto) with_type(ValueType type, Function&& function) {
  switch (type) {
    case ValueType::i8: return function(std::int8_t{});
    case ValueType::u8: return function(std::uint8_t{});
    case ValueType::i16: return function(std::int16_t{});
    case ValueType::u16: return function(std::uint16_t{});
    case ValueType::i32: return function(std::int32_t{});
    case ValueType::u32: return function(std::uint32_t{});
    case ValueType::i64: return function(std::int64_t{});
    case ValueType::u64: return function(std::uint64_t{});
    case ValueType::f32: return function(float{});
    case ValueType::f16: return function(Half{});
    case ValueType::bf16: return function(BrainFloat{});
    case ValueType::u128: return function(Bits{});
    case ValueType::f64: break;
  }
  return function(double{});
}

constexpr bool is_float(ValueType type) {
  return with_type(type, [](auto zero) { return Float<decltype(zero)>; });
}

constexpr bool is_signed(ValueType type) {
  return with_type(
      type, [](auto zero) { return Float<decltype(zero)> || std::is_signed_v<decltype(zero)>; });
}

constexpr bool has_meaning(Operation operation, ValueType type) {
  return !is_float(type) || domain_of(operation) == Domain::numbers;
}

/// `number` converted to `type`; integers wrap.
inline Bits number_as(ValueType type, std::int64_t number) {
  return with_type(type, [&](auto zero) { return to_bits(static_cast<decltype(zero)>(number)); });
}

/// Exact for every float.
inline double as_double(ValueType type, Bits value) {
  return with_type(type, [&]<class T>(T) { return static_cast<double>(from_bits<T>(value)); });
}

/// For a float type, or a number that an integer type can hold.
inline Bits from_double(ValueType type, double number) {
  return with_type(type, [&]<class T>(T) { return to_bits(static_cast<T>(number)); });
}

inline Bits quiet_nan(ValueType type) {
  return from_double(type, std::numeric_limits<double>::quiet_NaN());
}

constexpr Bits low_bytes(int count) {
  return count >= block_size ? ~Bits{0} : (Bits{1} << (8 * count)) - 1;
}

constexpr Bits all_bits_of(ValueType type) { return low_bytes(size_of(type)); }
constexpr Bits sign_bit(ValueType type) { return Bits{1} << (8 * size_of(type) - 1); }
/// The lowest bit of the upper half.
constexpr Bits upper_half_bit(ValueType type) { return Bits{1} << (4 * size_of(type)); }

/// A run of bytes in the block.
struct Cell {
  int offset = 0;
  int size = 0;

  [[nodiscard]] constexpr Bits mask() const { return low_bytes(size) << (8 * offset); }
  [[nodiscard]] constexpr Bits read(Bits block) const {
    return (block >> (8 * offset)) & low_bytes(size);
  }
  [[nodiscard]] constexpr Bits write(Bits block, Bits value) const {
    return (block & ~mask()) | ((value << (8 * offset)) & mask());
  }
  [[nodiscard]] constexpr bool overlaps(Cell other) const {
    return offset < other.offset + other.size && other.offset < offset + size;
  }
  bool operator==(const Cell&) const = default;
};
ATOMVERIFY_MEMBERS(Cell, offset, size)

}  // namespace atomverify
