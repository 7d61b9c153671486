// The names that users type and read for enumerations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "atomverify/module/vocabulary.hpp"

namespace atomverify {

/// One for each of the registered engines, which this layer need not know.
enum class Engine : std::uint8_t;

/// Specialised for each enumeration with an array `names`, in the order of its enumerators.
template <class Enum>
struct Naming;

template <class Enum>
concept Named = requires { Naming<Enum>::names; };

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
  return Naming<Enum>::names.at(static_cast<std::size_t>(value));
}

template <Named Enum>
std::vector<Enum> all_of() {
  std::vector<Enum> values(Naming<Enum>::names.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Enum>(i);
  }
  return values;
}

template <Named Enum>
std::optional<Enum> named(std::string_view name) {
  for (const Enum value : all_of<Enum>()) {
    if (name_of(value) == name) {
      return value;
    }
  }
  return std::nullopt;
}

template <>
struct Naming<Operation> {
#define ATOMVERIFY_NAME(name, operands, domain, stored) #name,
  static constexpr std::array names{ATOMVERIFY_OPERATIONS(ATOMVERIFY_NAME)};
#undef ATOMVERIFY_NAME
};

template <>
struct Naming<ValueType> {
  static constexpr std::array names{"i8",  "u8",  "i16", "u16", "i32",  "u32", "i64",
                                    "u64", "f32", "f64", "f16", "bf16", "u128"};
};

template <>
struct Naming<MemoryOrder> {
  static constexpr std::array names{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
};

template <>
struct Naming<Form> {
  static constexpr std::array names{"old", "new", "void", "bool", "cas_result"};
};

}  // namespace atomverify
