// The adapter's `ops`: one member per operation, which hands each listed type to a listing.
#pragma once

#include "atomverify/module/abi.hpp"
#include "atomverify/module/call.hpp"

namespace atomverify {

/// Stands for a list of types: `ops.add<types<int, long>, float>(...)`.
template <class... Types>
struct types {};

namespace detail {

/// Tells apart types of one size, such as `long` and `long long`. Null for an unsupported type.
template <class T>
ATOMVERIFY_FUNCTION constexpr const char* cxx_name_of() {
#define ATOMVERIFY_NAME(type) std::is_same_v<T, type> ? #type:
#ifdef __cpp_char8_t
  if (std::is_same_v<T, char8_t>) {
    return "char8_t";
  }
#endif
  // clang-format off
  return ATOMVERIFY_NAME(char) ATOMVERIFY_NAME(signed char) ATOMVERIFY_NAME(unsigned char)
         ATOMVERIFY_NAME(short) ATOMVERIFY_NAME(unsigned short)
         ATOMVERIFY_NAME(int) ATOMVERIFY_NAME(unsigned)
         ATOMVERIFY_NAME(long) ATOMVERIFY_NAME(unsigned long)
         ATOMVERIFY_NAME(long long) ATOMVERIFY_NAME(unsigned long long)
         ATOMVERIFY_NAME(wchar_t) ATOMVERIFY_NAME(char16_t) ATOMVERIFY_NAME(char32_t)
         ATOMVERIFY_NAME(float) ATOMVERIFY_NAME(double) nullptr;
  // clang-format on
#undef ATOMVERIFY_NAME
}

/// `Listing` has `offer<operation, T>(function, EntryDescription)`.
template <class Listing>
class BasicOperations {
 public:
  ATOMVERIFY_INLINE explicit BasicOperations(Listing& listing) : listing_(listing) {}

#define ATOMVERIFY_MEMBER(name, operands, domain, stored)                                          \
  template <class... Types, class Function, class Marker = ReturnsOld>                             \
  ATOMVERIFY_INLINE void name(Function function, Marker = {}, const char* file = __builtin_FILE(), \
                              int line = __builtin_LINE()) {                                       \
    static_assert(sizeof...(Types) > 0,                                                            \
                  "atomverify: list the types, as in ops." #name "<int>(...)");                    \
    offer<Operation::name, Marker>(static_cast<types<Types...>*>(nullptr), function, file, line);  \
  }
  ATOMVERIFY_OPERATIONS(ATOMVERIFY_MEMBER)
#undef ATOMVERIFY_MEMBER

 private:
  template <Operation operation, class Marker, class Function, class... Types>
  ATOMVERIFY_INLINE void offer(types<Types...>*, Function& function, const char* file, int line) {
    (offer<operation, Marker>(static_cast<Types*>(nullptr), function, file, line), ...);
  }

  template <Operation operation, class Marker, class Function, class T>
  ATOMVERIFY_INLINE void offer(T* cell, Function& function, const char* file, int line) {
    constexpr const char* cxx_type = cxx_name_of<T>();
    if constexpr (cxx_type == nullptr) {
      constexpr bool is_bool = std::is_same_v<T, bool>;
      constexpr bool is_long_double =
          std::is_floating_point_v<T> && std::is_same_v<T, std::remove_cv_t<T>>;
      static_assert(!is_bool, "atomverify: bool is not supported: most byte values are no bool");
      static_assert(!is_long_double, "atomverify: long double is not supported: it has padding");
      static_assert(is_bool || is_long_double,
                    "atomverify: the types are the built-in integers, float and double");
    } else {
      static_assert(std::is_integral_v<T> || domain_of(operation) == Domain::numbers,
                    "atomverify: this operation is for integer types only");
      using Result = decltype(invoke<operation>(function, cell, T{}, T{}));
      constexpr Form form = form_of<operation, T, Result, Marker>();
      listing_.template offer<operation, T>(
          function, EntryDescription{operation, value_type_of<T>(), form, line, cxx_type, file});
    }
  }

  Listing& listing_;
};

/// Set by ATOMVERIFY_SETUP.
[[gnu::visibility("hidden")]] inline void (*setup_hook)() = nullptr;

}  // namespace detail
}  // namespace atomverify
