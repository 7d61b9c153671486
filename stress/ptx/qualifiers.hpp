// What follows an opcode: in `atom.relaxed.gpu.add.u32`, three modifiers and a type.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace atomverify::ptx {

using Word = std::uint64_t;
using Bits = __uint128_t;

/// PTX that is malformed, or beyond a limit.
struct BadPtx : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// clang-format off
enum class Type : std::uint8_t {
  none, pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64,
  f16, bf16, f32, f64, f16x2, bf16x2, u16x2, s16x2 };

inline constexpr auto type_names = std::to_array<std::string_view>({
  "none", "pred", "b8", "b16", "b32", "b64", "b128", "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64",
  "f16", "bf16", "f32", "f64", "f16x2", "bf16x2", "u16x2", "s16x2"});

inline constexpr std::array<int, type_names.size()> type_widths{
  0, 1, 8, 16, 32, 64, 128, 8, 16, 32, 64, 8, 16, 32, 64,
  16, 16, 32, 64, 32, 32, 32, 32};

inline constexpr auto modifier_names = std::to_array<std::string_view>({
  "rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi", "approx", "full", "ftz", "noftz", "sat", "relu", "NaN", "xorsign", "abs",
  "lo", "hi", "wide", "cc", "shiftamt", "clamp", "wrap", "l", "r", "f4e", "b4e", "rc8", "ecl", "ecr", "rc16",
  "eq", "ne", "lt", "le", "gt", "ge", "ls", "hs", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan",
  "finite", "infinite", "number", "notanumber", "normal", "subnormal",
  "global", "shared", "local", "param", "const", "to", "v2", "v4", "v8",
  "weak", "volatile", "mmio", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "cluster", "gpu", "gl", "sys",
  "and", "or", "xor", "add", "inc", "dec", "min", "max", "cas", "exch",
  "sync", "aligned", "uni", "warp", "red", "popc", "up", "down", "bfly", "idx", "all", "any", "ballot"});
// clang-format on

template <const auto& names>
constexpr std::optional<std::size_t> index_in(std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

/// A set of names, written as they are in PTX: "rn rz". A misspelt one does not compile.
template <const auto& names>
class NameSet {
  static_assert(names.size() <= 128);

 public:
  constexpr NameSet() = default;
  consteval NameSet(const char* words) {
    for (std::string_view rest = words; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      insert(index_in<names>(word).value());
      rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
  }

  constexpr void insert(std::size_t index) { bits_ |= Bits{1} << index; }
  [[nodiscard]] constexpr bool contains(std::size_t index) const { return bits_ >> index & 1; }
  [[nodiscard]] constexpr bool meets(NameSet other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] constexpr bool within(NameSet other) const { return (bits_ & ~other.bits_) == 0; }
  constexpr NameSet operator|(NameSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  bool operator==(const NameSet&) const = default;

 private:
  Bits bits_ = 0;
};

using Types = NameSet<type_names>;
using Modifiers = NameSet<modifier_names>;

constexpr bool is_among(Type type, Types types) {
  return types.contains(static_cast<std::size_t>(type));
}

/// In bits.
constexpr int width_of(Type type) { return type_widths[static_cast<std::size_t>(type)]; }
constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16 && type <= Type::bf16x2; }
constexpr bool is_packed(Type type) { return type >= Type::f16x2; }

/// The type of each half of a packed type; any other type itself.
constexpr Type element_of(Type type) {
  switch (type) {
    case Type::f16x2: return Type::f16;
    case Type::bf16x2: return Type::bf16;
    case Type::u16x2: return Type::u16;
    case Type::s16x2: return Type::s16;
    default: return type;
  }
}

constexpr Bits low_bits(int count) { return count >= 128 ? ~Bits{0} : (Bits{1} << count) - 1; }

constexpr Word truncated(Word value, Type type) {
  return value & static_cast<Word>(low_bits(width_of(type)));
}

/// The number that the low bits of `value` stand for in an integer type of up to 64 bits.
constexpr __int128_t number_in(Word value, Type type) {
  const __int128_t bits = truncated(value, type);
  const int width = width_of(type);
  return is_signed(type) && (bits >> (width - 1)) != 0 ? bits - (__int128_t{1} << width) : bits;
}

struct Qualifiers {
  Modifiers modifiers;
  Type type = Type::none;
  /// The second type, of those instructions that name two.
  Type source_type = Type::none;

  /// Whether it has any of them.
  [[nodiscard]] constexpr bool has(Modifiers some) const { return modifiers.meets(some); }
  [[nodiscard]] constexpr int vector_length() const {
    return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1;
  }
  bool operator==(const Qualifiers&) const = default;
};

}  // namespace atomverify::ptx
