// The operation table as C++.
#pragma once

#include "atomverify/module/vocabulary.hpp"

namespace atomverify {

/// What `operation` leaves in a cell that held `old`. Where platforms may differ this is one of
/// the permitted results.
template <class T>
inline T stored_value(Operation operation, T old, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  // NOLINTBEGIN(bugprone-signed-char-misuse, bugprone-branch-clone)
  switch (operation) {
#define ATOMVERIFY_CASE(name, operands, domain, stored)                         \
  case Operation::name:                                                         \
    if constexpr (std::is_integral_v<T> || Domain::domain == Domain::numbers) { \
      return static_cast<T>(stored);                                            \
    }                                                                           \
    break;
    ATOMVERIFY_OPERATIONS(ATOMVERIFY_CASE)
#undef ATOMVERIFY_CASE
  }
  // NOLINTEND(bugprone-signed-char-misuse, bugprone-branch-clone)
  return old;
}

}  // namespace atomverify
