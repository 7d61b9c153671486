// Hands the harness what an adapter has defined for itself.
#pragma once

#include "atomverify/module/types.hpp"

namespace atomverify::detail {

/// How many operands a meaning takes after the old value.
template <class T, class Meaning>
constexpr Operation user_operation_for() {
  if constexpr (std::is_invocable_v<Meaning, T>) {
    return Operation::user_nullary;
  } else if constexpr (std::is_invocable_v<Meaning, T, T>) {
    return Operation::user_unary;
  } else {
    static_assert(std::is_invocable_v<Meaning, T, T, T>,
                  "atomverify: a meaning takes the old value and up to two operands");
    return Operation::user_binary;
  }
}

template <class Result, class = void>
inline constexpr bool is_optional = false;
template <class Result>
inline constexpr bool is_optional<Result, std::void_t<decltype(Result{}.has_value())>> = true;

template <Operation operation, class T, class Meaning>
auto mean(const Meaning& meaning, T old, [[maybe_unused]] T a, [[maybe_unused]] T b) {
  if constexpr (operand_count(operation) == 0) {
    return meaning(old);
  } else if constexpr (operand_count(operation) == 1) {
    return meaning(old, a);
  } else {
    return meaning(old, a, b);
  }
}

/// The copy of the lambda lives as long as the worker.
template <Operation operation, class T, class Meaning>
UserMeaning erase_meaning(const Meaning& meaning) {
  using Result = decltype(mean<operation>(meaning, T{}, T{}, T{}));
  const auto apply = [](const void* closure, const Bits* old, const Operands* operands,
                        Bits* stored) {
    const Result result = mean<operation>(*static_cast<const Meaning*>(closure), from_bits<T>(*old),
                                          from_bits<T>(operands->a), from_bits<T>(operands->b));
    if constexpr (is_optional<Result>) {
      *stored = result.has_value() ? to_bits(static_cast<T>(*result)) : *old;
      return result.has_value();
    } else {
      *stored = to_bits(static_cast<T>(result));
      return true;
    }
  };
  return {apply, new Meaning(meaning), is_optional<Result>};
}

template <class T>
UserDefinition definition_of(const char* operation_name, UserMeaning meaning) {
  if constexpr (is_user_type<T>) {
    return {operation_name, meaning, TypeName<T>::user_name, TypeName<T>::fields,
            sizeof(TypeName<T>::fields) / sizeof(ValueType)};
  } else {
    return {operation_name, meaning, nullptr, nullptr, 0};
  }
}

}  // namespace atomverify::detail
