// Calls the adapter's lambdas: an operation, whose form follows from its return type, and the
// meaning of one that the adapter defines.
#pragma once

#include "atomverify/module/markers.hpp"
#include "atomverify/module/types.hpp"

namespace atomverify {

/// Returned by a CAS that tells both whether it swapped and what it found.
template <class T, class Flag = bool>
struct cas_result {
  Flag swapped;
  T seen;
};
template <class Flag, class T>
cas_result(Flag, T) -> cas_result<T, Flag>;

namespace detail {

template <class Result>
inline constexpr bool is_cas_result = false;
template <class T, class Flag>
inline constexpr bool is_cas_result<cas_result<T, Flag>> = true;

/// `first` is the cell for an operation, and its old value for a meaning.
template <Operation operation, class Function, class First, class T>
ATOMVERIFY_INLINE auto invoke(Function& function, [[maybe_unused]] First first,
                              [[maybe_unused]] T a, [[maybe_unused]] T b) {
  if constexpr (operation == Operation::fence) {
    static_cast<void>(function());
  } else if constexpr (operand_count(operation) == 0) {
    return function(first);
  } else if constexpr (operand_count(operation) == 1) {
    return function(first, a);
  } else {
    return function(first, a, b);
  }
}

template <Operation operation, class T, class Result, class Marker>
ATOMVERIFY_FUNCTION constexpr Form form_of() {
  constexpr bool marked_new = Marker::returns_new;
  if constexpr (std::is_void_v<Result>) {
    static_assert(operation != Operation::load, "atomverify: load must return the value");
    static_assert(!marked_new, "atomverify: returns_new marks a lambda that returns nothing");
    return Form::nothing;
  } else if constexpr (std::is_same_v<Result, bool> || is_cas_result<Result>) {
    static_assert(is_cas(operation) && !marked_new,
                  "atomverify: only cas and cas_weak may return bool or cas_result");
    return is_cas_result<Result> ? Form::swapped_and_seen : Form::swapped;
  } else {
    static_assert(
        std::is_same_v<Result, T> || (std::is_arithmetic_v<Result> && !is_user_type<T> &&
                                      std::is_floating_point_v<Result> == is_float_type<T>),
        "atomverify: return the cell's value or nothing; a CAS may also return bool or "
        "atomverify::cas_result");
    return marked_new ? Form::new_value : Form::old_value;
  }
}

template <Operation operation, class T, class Function>
ATOMVERIFY_INLINE Reply call(Function& function, void* address, const Operands& operands) {
  T* cell = static_cast<T*>(address);
  const T a = from_bits<T>(operands.a);
  const T b = from_bits<T>(operands.b);
  using Result = decltype(invoke<operation>(function, cell, a, b));
  if constexpr (std::is_void_v<Result>) {
    invoke<operation>(function, cell, a, b);
    return {};
  } else if constexpr (std::is_same_v<Result, bool>) {
    return {0, invoke<operation>(function, cell, a, b)};
  } else if constexpr (is_cas_result<Result>) {
    const Result result = invoke<operation>(function, cell, a, b);
    return {to_bits(static_cast<T>(result.seen)), static_cast<bool>(result.swapped)};
  } else {
    return {to_bits(static_cast<T>(invoke<operation>(function, cell, a, b))), false};
  }
}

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

/// The copy of the lambda lives as long as the worker.
template <Operation operation, class T, class Meaning>
UserMeaning erase_meaning(const Meaning& meaning) {
  using Result = decltype(invoke<operation>(meaning, T{}, T{}, T{}));
  const auto apply = [](const void* closure, const Bits* old, const Operands* operands,
                        Bits* stored) {
    const Result result =
        invoke<operation>(*static_cast<const Meaning*>(closure), from_bits<T>(*old),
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

}  // namespace detail
}  // namespace atomverify
