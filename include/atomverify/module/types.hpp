// The types that an adapter may list, what each operation does to them, and how it adds its own.
#pragma once

#include "atomverify/module/struct_layout.hpp"

#ifndef ATOMVERIFY_HOST
struct __half;
struct __nv_bfloat16;
struct hip_bfloat16;
struct __hip_bfloat16;
#endif

namespace atomverify {

namespace detail {

template <class T, class = void>
struct DefaultTypeName {
  static constexpr const char* cxx_name = nullptr;
};

template <>
struct DefaultTypeName<bool> {
  static constexpr const char* cxx_name = "bool";
  static constexpr const char* user_name = "bool";
  static constexpr ValueType type = ValueType::u8;
  static constexpr TypeLayout layout{{{type, FieldKind::boolean, 0}}, 1, 1, 1, false};
};

template <class T>
struct DefaultTypeName<T*, std::enable_if_t<!std::is_function_v<T>>> {
  static constexpr const char* cxx_name = "pointer";
  static constexpr const char* user_name = "ptr";
  static constexpr ValueType type = ValueType::u64;
  static constexpr TypeLayout layout{{{type, FieldKind::pointer, 0}}, 1, 8, 8, false};
};

}  // namespace detail

/// Specialised for each type that can be listed, with its `type` too.
template <class T>
struct TypeName : detail::DefaultTypeName<T> {};

template <class T>
inline constexpr bool is_float_type =
    TypeName<T>::type == ValueType::f32 || TypeName<T>::type == ValueType::f64 ||
    TypeName<T>::type == ValueType::f16 || TypeName<T>::type == ValueType::bf16;

/// What `operation` leaves in a cell that held `old`. Where platforms may differ this is one of
/// the permitted results.
template <class T>
inline T stored_value(Operation operation, T old, T a, T b) {
  using Wide = std::conditional_t<is_float_type<T> || sizeof(T) == sizeof(Bits), T, std::uint64_t>;
  // NOLINTBEGIN(bugprone-signed-char-misuse, bugprone-branch-clone)
  switch (operation) {
#define ATOMVERIFY_CASE(name, operands, domain, stored)                     \
  case Operation::name:                                                     \
    if constexpr (!is_float_type<T> || Domain::domain == Domain::numbers) { \
      return static_cast<T>(stored);                                        \
    }                                                                       \
    break;
    ATOMVERIFY_OPERATIONS(ATOMVERIFY_CASE)
#undef ATOMVERIFY_CASE
    default: break;
  }
  // NOLINTEND(bugprone-signed-char-misuse, bugprone-branch-clone)
  return old;
}

/// Stands for a list of types: `ops.add<types<int, long>, float>(...)`.
template <class... Types>
struct types {};

namespace detail {

template <class T>
inline constexpr bool is_bool_type = std::is_same_v<T, bool> && is_user_type<T>;

template <class T>
inline constexpr bool is_pointer_type = std::is_pointer_v<T> && is_user_type<T>;

template <class T>
constexpr TypeLayout layout_of() {
  if constexpr (is_user_type<T>) {
    return TypeName<T>::layout;
  } else {
    return {{{TypeName<T>::type, FieldKind::number, 0}}, 1, sizeof(T), sizeof(T), false};
  }
}

template <class T>
inline constexpr bool is_coded_type = is_coded(layout_of<T>());

template <class T>
constexpr ValueType type_of_number() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? ValueType::f32 : ValueType::f64;
  } else {
    constexpr ValueType by_size[][2] = {{ValueType::u8, ValueType::i8},
                                        {ValueType::u16, ValueType::i16},
                                        {ValueType::u32, ValueType::i32},
                                        {ValueType::u64, ValueType::i64}};
    return by_size[sizeof(T) == 8 ? 3 : sizeof(T) / 2][std::is_signed_v<T> ? 1 : 0];
  }
}

}  // namespace detail
}  // namespace atomverify

/// At global scope: makes a class of the library stand for `f16`, `bf16` or another built-in type.
#define ATOMVERIFY_TYPE_AS(T, built_in)                                                \
  template <>                                                                          \
  struct atomverify::TypeName<T> {                                                     \
    static constexpr const char* cxx_name = #T;                                        \
    static constexpr ::atomverify::ValueType type = ::atomverify::ValueType::built_in; \
  }

/// At global scope: a type of up to 64 bytes, its name in reports, and the types of its fields.
#define ATOMVERIFY_TYPE(T, name, ...) ATOMVERIFY_NUMBERED_TYPE(__COUNTER__, T, name, __VA_ARGS__)
#define ATOMVERIFY_NUMBERED_TYPE(number, ...) ATOMVERIFY_TYPE_WITH_ALIAS(number, __VA_ARGS__)
// Within the specialisation, our names would hide the adapter's.
#define ATOMVERIFY_TYPE_WITH_ALIAS(number, T, name, ...)                         \
  using AtomverifyType##number = ::atomverify::detail::UserType<T, __VA_ARGS__>; \
  template <>                                                                    \
  struct atomverify::TypeName<T> : ::AtomverifyType##number {                    \
    static constexpr const char* cxx_name = #T;                                  \
    static constexpr const char* user_name = name;                               \
  }

// C++ names tell apart types of one size, such as `long` and `long long`.
#define ATOMVERIFY_NUMBER_TYPE(T)                                  \
  template <>                                                      \
  struct atomverify::TypeName<T> {                                 \
    static constexpr const char* cxx_name = #T;                    \
    static constexpr ValueType type = detail::type_of_number<T>(); \
  }
ATOMVERIFY_NUMBER_TYPE(char);
ATOMVERIFY_NUMBER_TYPE(signed char);
ATOMVERIFY_NUMBER_TYPE(unsigned char);
ATOMVERIFY_NUMBER_TYPE(short);
ATOMVERIFY_NUMBER_TYPE(unsigned short);
ATOMVERIFY_NUMBER_TYPE(int);
ATOMVERIFY_NUMBER_TYPE(unsigned);
ATOMVERIFY_NUMBER_TYPE(long);
ATOMVERIFY_NUMBER_TYPE(unsigned long);
ATOMVERIFY_NUMBER_TYPE(long long);
ATOMVERIFY_NUMBER_TYPE(unsigned long long);
ATOMVERIFY_NUMBER_TYPE(wchar_t);
ATOMVERIFY_NUMBER_TYPE(char16_t);
ATOMVERIFY_NUMBER_TYPE(char32_t);
ATOMVERIFY_NUMBER_TYPE(float);
ATOMVERIFY_NUMBER_TYPE(double);
#ifdef __cpp_char8_t
ATOMVERIFY_NUMBER_TYPE(char8_t);
#endif
#undef ATOMVERIFY_NUMBER_TYPE

ATOMVERIFY_TYPE_AS(__uint128_t, u128);
// Before version 13, g++ defines the macro on other processors too, but the type only for C.
#if defined(__FLT16_MANT_DIG__) && !defined(__NVCC__) && \
    (defined(__clang__) || __GNUC__ >= 13 || defined(__x86_64__))
ATOMVERIFY_TYPE_AS(_Float16, f16);
#endif
#if defined(__BFLT16_MANT_DIG__) && !defined(__NVCC__)
ATOMVERIFY_TYPE_AS(__bf16, bf16);
#endif
#ifndef ATOMVERIFY_HOST
ATOMVERIFY_TYPE_AS(__half, f16);
ATOMVERIFY_TYPE_AS(__nv_bfloat16, bf16);
ATOMVERIFY_TYPE_AS(hip_bfloat16, bf16);
ATOMVERIFY_TYPE_AS(__hip_bfloat16, bf16);
#endif
