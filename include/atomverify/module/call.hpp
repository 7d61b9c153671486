// Calls one of the adapter's lambdas, and reads its form from its return type.
#pragma once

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

struct ReturnsOld {};
struct ReturnsNew {};

template <class Result>
inline constexpr bool is_cas_result = false;
template <class T, class Flag>
inline constexpr bool is_cas_result<cas_result<T, Flag>> = true;

template <Operation operation, class T, class Function>
ATOMVERIFY_INLINE auto invoke(Function& function, T* cell, [[maybe_unused]] T a,
                              [[maybe_unused]] T b) {
  if constexpr (operand_count(operation) == 0) {
    return function(cell);
  } else if constexpr (operand_count(operation) == 1) {
    return function(cell, a);
  } else {
    return function(cell, a, b);
  }
}

template <Operation operation, class T, class Result, class Marker>
ATOMVERIFY_FUNCTION constexpr Form form_of() {
  constexpr bool marked_new = std::is_same_v<Marker, ReturnsNew>;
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

}  // namespace detail

/// Marks an operation that returns the value it stored.
inline constexpr detail::ReturnsNew returns_new{};

}  // namespace atomverify
