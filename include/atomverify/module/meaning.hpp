// The operation table as C++.
#pragma once

#include "atomverify/module/types.hpp"

namespace atomverify {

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

}  // namespace atomverify
