// The backends, and how the worker opens one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "executor.hpp"
#include "model/names.hpp"

namespace atomverify {

class Breadcrumb;

enum class Backend : std::uint8_t { omp, threads };

template <>
struct Naming<Backend> {
  static constexpr std::array names{"omp", "threads"};
};

/// A compiled subject, and where to run it.
struct Target {
  Backend backend{};
  std::string module;
  int threads = 2;
};

/// Loads the module and runs its setup. Throws std::runtime_error with the cause if it cannot.
std::unique_ptr<Executor> open_executor(const Target& target, Breadcrumb& breadcrumb);

}  // namespace atomverify
