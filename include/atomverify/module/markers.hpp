// What may follow a lambda: how its result is to be read, who must call it, and the order that it
// claims. Markers combine with `|`.
#pragma once

#include "atomverify/module/vocabulary.hpp"

// In C++20, libstdc++'s <atomic> takes twice as long to compile as all the rest of a small adapter.
// So `verify` spares it an adapter that names no order.
#if defined(ATOMVERIFY_NO_NAMED_ORDERS) && defined(__GLIBCXX__) && __cplusplus > 201703L && \
    !_GLIBCXX_INLINE_VERSION
namespace std {
enum class memory_order : int;  // NOLINT: it is declared as <atomic> declares it
}
#else
#include <atomic>
#endif

namespace atomverify {
namespace detail {

/// A set of orders has one bit for each, and this one for `every_order`.
inline constexpr unsigned every_order_bit = 1U << 5;

ATOMVERIFY_FUNCTION constexpr unsigned bit_of(MemoryOrder order) {
  return 1U << static_cast<unsigned>(order);
}

template <bool marked_new, bool marked_whole_warp, unsigned marked_orders = 0>
struct Markers {
  static_assert(marked_orders != (bit_of(MemoryOrder::acquire) | bit_of(MemoryOrder::release)),
                "atomverify: acquire | release is two orders at once; write acq_rel");
  static_assert((marked_orders & (marked_orders - 1)) == 0,
                "atomverify: two orders at once; a line claims one order, or every_order");

  static constexpr bool returns_new = marked_new;
  static constexpr bool whole_warp = marked_whole_warp;
  static constexpr unsigned orders = marked_orders;

  template <class Other>
  friend ATOMVERIFY_FUNCTION constexpr auto operator|(Markers, Other) {
    return Markers<returns_new || Other::returns_new, whole_warp || Other::whole_warp,
                   orders | Other::orders>{};
  }
};
using Unmarked = Markers<false, false>;

template <MemoryOrder order>
using Claims = Markers<false, false, bit_of(order)>;

template <class Marker>
inline constexpr bool is_marker = false;
template <bool marked_new, bool marked_whole_warp, unsigned orders>
inline constexpr bool is_marker<Markers<marked_new, marked_whole_warp, orders>> = true;

/// Whether a line with this marker lists the operation with that order.
template <Operation operation, class Marker>
ATOMVERIFY_FUNCTION constexpr bool lists(MemoryOrder order) {
  constexpr bool is_load = operation == Operation::load;
  constexpr bool is_store = operation == Operation::store;
  static_assert(!is_load || Marker::orders != bit_of(MemoryOrder::release),
                "atomverify: a load cannot be release; it may be relaxed, acquire or seq_cst");
  static_assert(!is_load || Marker::orders != bit_of(MemoryOrder::acq_rel),
                "atomverify: a load cannot be acq_rel; it may be relaxed, acquire or seq_cst");
  static_assert(!is_store || Marker::orders != bit_of(MemoryOrder::acquire),
                "atomverify: a store cannot be acquire; it may be relaxed, release or seq_cst");
  static_assert(!is_store || Marker::orders != bit_of(MemoryOrder::acq_rel),
                "atomverify: a store cannot be acq_rel; it may be relaxed, release or seq_cst");
  if (Marker::orders == every_order_bit) {
    return is_valid_for(operation, order);
  }
  return Marker::orders == 0 ? order == MemoryOrder::relaxed : Marker::orders == bit_of(order);
}

template <MemoryOrder order>
using OrderArgument =
    std::integral_constant<std::memory_order,
                           static_cast<std::memory_order>(
                               order == MemoryOrder::relaxed   ? __ATOMIC_RELAXED
                               : order == MemoryOrder::acquire ? __ATOMIC_ACQUIRE
                               : order == MemoryOrder::release ? __ATOMIC_RELEASE
                               : order == MemoryOrder::acq_rel ? __ATOMIC_ACQ_REL
                                                               : __ATOMIC_SEQ_CST)>;

/// Gives a function the order as its last argument, if it takes one. One that can do either way
/// gets it under `every_order` only: otherwise a parameter with a default is none of ours.
template <class Function, MemoryOrder order, bool every>
struct WithOrder {
  Function function;

  template <class... Arguments>
  ATOMVERIFY_ALWAYS_INLINE auto operator()(Arguments&&... arguments) {
    return pass(function, std::conditional_t<every, int, long>{},
                static_cast<Arguments&&>(arguments)...);
  }

 private:
  template <class Callee, class... Arguments>
  static ATOMVERIFY_ALWAYS_INLINE auto pass(Callee& callee, int, Arguments&&... arguments)
      -> decltype(callee(arguments..., OrderArgument<order>{})) {
    return callee(arguments..., OrderArgument<order>{});
  }

  template <class Callee, class... Arguments>
  static ATOMVERIFY_ALWAYS_INLINE auto pass(Callee& callee, long, Arguments&&... arguments)
      -> decltype(callee(arguments...)) {
    return callee(arguments...);
  }
};

}  // namespace detail

/// Marks an operation that returns the value it stored.
inline constexpr detail::Markers<true, false> returns_new{};

/// Marks an operation that all lanes of a warp must call together.
inline constexpr detail::Markers<false, true> whole_warp{};

/// The order that an operation or a fence claims. With no marker it is `relaxed`.
inline constexpr detail::Claims<MemoryOrder::relaxed> relaxed{};
inline constexpr detail::Claims<MemoryOrder::acquire> acquire{};
inline constexpr detail::Claims<MemoryOrder::release> release{};
inline constexpr detail::Claims<MemoryOrder::acq_rel> acq_rel{};
inline constexpr detail::Claims<MemoryOrder::seq_cst> seq_cst{};

/// Lists the operation once for each order that is valid for it. The lambda takes the order last,
/// as a `std::integral_constant<std::memory_order, ...>`.
inline constexpr detail::Markers<false, false, detail::every_order_bit> every_order{};

}  // namespace atomverify
