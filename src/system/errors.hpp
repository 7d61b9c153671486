#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace atomverify {

/// Ends a run with exit code 2. The message names the cause and, where it can, the remedy.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// A killed process or a full disk. It says nothing of the subject, so no run may go on without
/// the part that failed.
class MachineError : public Error {
 public:
  using Error::Error;
};

/// A backend has no device or toolchain here: exit code 4.
class Unavailable : public Error {
 public:
  using Error::Error;
};

}  // namespace atomverify
