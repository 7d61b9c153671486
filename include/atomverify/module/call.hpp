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

template <Operation operation, class T>
inline constexpr bool moves_pointer_type =
    is_pointer_type<T> && (operation == Operation::add || operation == Operation::sub);

template <Operation operation, class T>
using OperandOf = std::conditional_t<moves_pointer_type<operation, T>, std::ptrdiff_t, T>;

/// Whether a result of this type tells that a CAS swapped.
template <Operation operation, class T, class Result>
inline constexpr bool is_swap_flag =
    std::is_same_v<Result, bool> && (is_cas(operation) || !is_bool_type<T>);

/// `first` is the cell for an operation, and its old value for a meaning.
template <Operation operation, class Function, class First, class T>
ATOMVERIFY_ALWAYS_INLINE auto invoke(Function& function, [[maybe_unused]] First first,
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

/// As std::declval, which HIP keeps from device code.
template <class T>
ATOMVERIFY_FUNCTION T& some();

template <Operation operation, class T, class Function>
using ResultOf = decltype(invoke<operation>(some<Function>(), static_cast<T*>(nullptr),
                                            OperandOf<operation, T>{}, OperandOf<operation, T>{}));

template <Operation operation, class T, class Result, class Marker>
ATOMVERIFY_FUNCTION constexpr Form form_of() {
  constexpr bool marked_new = Marker::returns_new;
  if constexpr (std::is_void_v<Result>) {
    static_assert(operation != Operation::load, "atomverify: load must return the value");
    static_assert(!marked_new, "atomverify: returns_new marks a lambda that returns nothing");
    return Form::nothing;
  } else if constexpr (is_swap_flag<operation, T, Result> || is_cas_result<Result>) {
    static_assert(is_cas(operation) && !marked_new,
                  "atomverify: only cas and cas_weak may return bool or cas_result");
    return is_cas_result<Result> ? Form::swapped_and_seen : Form::swapped;
  } else {
    static_assert(std::is_same_v<Result, T> || (is_pointer_type<T> && std::is_pointer_v<Result>) ||
                      (std::is_arithmetic_v<Result> && (!is_user_type<T> || is_bool_type<T>) &&
                       std::is_floating_point_v<Result> == is_float_type<T>),
                  "atomverify: return the cell's value or nothing; a CAS may also return bool or "
                  "atomverify::cas_result");
    return marked_new ? Form::new_value : Form::old_value;
  }
}

template <Operation operation, class T, class Function>
ATOMVERIFY_ALWAYS_INLINE Reply call(Function& function, void* address, const Operands& operands) {
  T* cell = static_cast<T*>(address);
  const auto a = from_bits<OperandOf<operation, T>>(operands.a);
  const auto b = from_bits<OperandOf<operation, T>>(operands.b);
  using Result = decltype(invoke<operation>(function, cell, a, b));
  if constexpr (std::is_void_v<Result>) {
    invoke<operation>(function, cell, a, b);
    return {};
  } else if constexpr (is_swap_flag<operation, T, Result>) {
    return {0, invoke<operation>(function, cell, a, b)};
  } else if constexpr (is_cas_result<Result>) {
    const Result result = invoke<operation>(function, cell, a, b);
    return {to_bits(static_cast<T>(result.seen)), static_cast<bool>(result.swapped)};
  } else {
    return {to_bits(static_cast<T>(invoke<operation>(function, cell, a, b))), false};
  }
}

template <class T>
ATOMVERIFY_INLINE T from_bytes(const unsigned char* bytes) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof(T));
  return value;
}

template <class T>
ATOMVERIFY_INLINE void to_bytes(unsigned char* bytes, const T& value) {
  __builtin_memcpy(bytes, static_cast<const void*>(&value), sizeof(T));
}

template <Operation operation, class T, class Function>
ATOMVERIFY_INLINE void call_by_bytes(Function& function, void* address, CallBytes& call) {
  T* cell = static_cast<T*>(address);
  const T a = from_bytes<T>(call.a);
  const T b = from_bytes<T>(call.b);
  using Result = ResultOf<operation, T, Function>;
  if constexpr (std::is_void_v<Result>) {
    invoke<operation>(function, cell, a, b);
  } else if constexpr (is_swap_flag<operation, T, Result>) {
    call.succeeded = invoke<operation>(function, cell, a, b);
  } else if constexpr (is_cas_result<Result>) {
    const Result result = invoke<operation>(function, cell, a, b);
    to_bytes(call.value, static_cast<T>(result.seen));
    call.succeeded = static_cast<bool>(result.swapped);
  } else {
    to_bytes(call.value, static_cast<T>(invoke<operation>(function, cell, a, b)));
  }
}

/// How many operands a meaning takes after the old value.
template <class T, class Meaning>
ATOMVERIFY_FUNCTION constexpr Operation user_operation_for() {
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
inline constexpr bool checks_domain =
    is_optional<decltype(invoke<operation>(some<const Meaning>(), T{}, T{}, T{}))>;

template <Operation operation, class T, class Meaning>
ATOMVERIFY_INLINE void apply_meaning(const Meaning& meaning, CallBytes& call) {
  const auto result = invoke<operation>(meaning, from_bytes<T>(call.value), from_bytes<T>(call.a),
                                        from_bytes<T>(call.b));
  call.succeeded = true;
  if constexpr (!is_optional<std::remove_const_t<decltype(result)>>) {
    to_bytes(call.value, static_cast<T>(result));
  } else if (result.has_value()) {
    to_bytes(call.value, static_cast<T>(*result));
  } else {
    call.succeeded = false;
  }
}

template <Operation operation, class T>
ATOMVERIFY_INLINE UserDefinition definition_of(const char* operation_name, UserMeaning meaning) {
  constexpr TypeLayout layout = layout_of<T>();
  UserDefinition definition{operation_name, meaning, nullptr, layout, 0};
  if constexpr (is_user_type<T>) {
    constexpr const char* type_name = TypeName<T>::user_name;
    definition.type_name = type_name;
  }
  if constexpr (moves_pointer_type<operation, T>) {
    using Element = std::remove_pointer_t<T>;
    definition.element_size = sizeof(std::conditional_t<std::is_void_v<Element>, char, Element>);
  }
  return definition;
}

template <class T>
ATOMVERIFY_INLINE const char* cxx_name_of() {
  constexpr const char* name = TypeName<T>::cxx_name;
  return is_pointer_type<T> ? __PRETTY_FUNCTION__ : name;
}

}  // namespace detail
}  // namespace atomverify
