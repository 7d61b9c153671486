// An adapter lists what a library offers, one line per operation:
//
//   ATOMVERIFY_ADAPTER(ops) {
//     ops.add<int, double>([](auto* p, auto v) { return mylib::fetch_add(p, v); });
//   }
//
// Compiles as C++17 or later. See docs/adapters.md.
#pragma once

#include <cstdint>

#include "atomverify/module/operations.hpp"

#if defined(ATOMVERIFY_HOST) || defined(ATOMVERIFY_EMULATED)
#include "atomverify/module/host_listing.hpp"
#elif defined(ATOMVERIFY_INTERPRETED)
#include "atomverify/gpu/interpreted_module.hpp"
#else
#include "atomverify/gpu/module.hpp"
#endif

namespace atomverify {

/// The type of the adapter's `ops`, for helpers that list operations.
using Operations = detail::BasicOperations<detail::Listing>;

}  // namespace atomverify

/// Opens the list of operations. Use it once, at global scope.
#define ATOMVERIFY_ADAPTER(ops)                                                \
  static ATOMVERIFY_INLINE void atomverify_adapter(::atomverify::Operations&); \
  ATOMVERIFY_EXPORT_INTERFACE_VERSION                                          \
  ATOMVERIFY_EXPORT_MODULE(atomverify_adapter)                                 \
  static ATOMVERIFY_INLINE void atomverify_adapter([[maybe_unused]] ::atomverify::Operations&(ops))

/// Opens optional host code that runs once in each worker process, before any operation.
#define ATOMVERIFY_SETUP                                                                  \
  static void atomverify_setup();                                                         \
  [[maybe_unused]] static const auto atomverify_hook = ::atomverify::detail::setup_hook = \
      atomverify_setup;                                                                   \
  static void atomverify_setup()

/// Opens the optional code by which the library starts its workers, on `omp` and `threads`. It must
/// call `body(context, rank)` on `workers` threads at once, with the ranks from 0, and then return.
/// Every lambda that makes a call then takes the context first. Use it ahead of ATOMVERIFY_ADAPTER.
#define ATOMVERIFY_LAUNCHER(Context, workers, body)             \
  ATOMVERIFY_DEFINE_LAUNCHER(Context)                           \
  static void atomverify_launcher([[maybe_unused]] int workers, \
                                  [[maybe_unused]] AtomverifyBody body)
