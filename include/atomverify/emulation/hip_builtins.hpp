// The builtins of HIP's compiler that libraries call directly. Like the real ones they take any
// type. Scopes are ignored, and an order stronger than relaxed is a fence on both sides.
#pragma once

#include "atomverify/emulation/common/atomic_operations.hpp"
#include "atomverify/emulation/common/grid.hpp"

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace atomverify::emulation {

/// Fences when it is made and when it ends. As a temporary it brackets its full expression.
class Ordered {
 public:
  template <class Order>
  explicit Ordered(Order order) : relaxed_(static_cast<int>(order) == __ATOMIC_RELAXED) {
    fence();
  }
  ~Ordered() { fence(); }

 private:
  void fence() const {
    if (!relaxed_) {
      __threadfence();
    }
  }

  bool relaxed_;
};

template <class T>
using Plain = std::remove_cv_t<T>;

template <class T>
Plain<T>* plain(T* address) {
  return const_cast<Plain<T>*>(address);
}

template <class T>
T load(T* address) {
  return bit_cast<T>(__atomic_load_n(word_at(address), __ATOMIC_RELAXED));
}

template <class T>
void store(T* address, T value) {
  __atomic_store_n(word_at(address), bit_cast<WordLike<T>>(value), __ATOMIC_RELAXED);
}

template <class T>
bool compare_exchange(T* address, T* expected, Plain<T> desired) {
  const T seen = compare_and_swap(address, *expected, desired);
  if (bit_cast<WordLike<T>>(seen) == bit_cast<WordLike<T>>(*expected)) {
    return true;
  }
  *expected = seen;
  return false;
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_ORDERED(order, ...) \
  (::atomverify::emulation::Ordered(order), ::atomverify::emulation::__VA_ARGS__)
#define ATOMVERIFY_PLAIN(address) ::atomverify::emulation::plain(address)
#define ATOMVERIFY_BUILTIN(operation, address, value, order)                                       \
  ATOMVERIFY_ORDERED(order, operation<std::remove_pointer_t<decltype(ATOMVERIFY_PLAIN(address))>>( \
                                ATOMVERIFY_PLAIN(address), value))

#define __hip_atomic_load(p, order, scope) ATOMVERIFY_ORDERED(order, load(ATOMVERIFY_PLAIN(p)))
#define __hip_atomic_store(p, v, order, scope) ATOMVERIFY_BUILTIN(store, p, v, order)
#define __hip_atomic_exchange(p, v, order, scope) ATOMVERIFY_BUILTIN(exchange, p, v, order)
#define __hip_atomic_fetch_add(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_add, p, v, order)
#define __hip_atomic_fetch_sub(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_sub, p, v, order)
#define __hip_atomic_fetch_and(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_and, p, v, order)
#define __hip_atomic_fetch_or(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_or, p, v, order)
#define __hip_atomic_fetch_xor(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_xor, p, v, order)
#define __hip_atomic_fetch_min(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_min, p, v, order)
#define __hip_atomic_fetch_max(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_max, p, v, order)
#define __hip_atomic_compare_exchange_strong(p, expected, desired, order, failure_order, scope) \
  ATOMVERIFY_ORDERED(order, compare_exchange(ATOMVERIFY_PLAIN(p), expected, desired))
#define __hip_atomic_compare_exchange_weak(...) __hip_atomic_compare_exchange_strong(__VA_ARGS__)

#define __builtin_amdgcn_atomic_inc32(p, v, order, scope) \
  ATOMVERIFY_BUILTIN(fetch_inc_wrap, p, v, order)
#define __builtin_amdgcn_atomic_dec32(p, v, order, scope) \
  ATOMVERIFY_BUILTIN(fetch_dec_wrap, p, v, order)
#define __builtin_amdgcn_atomic_inc64(...) __builtin_amdgcn_atomic_inc32(__VA_ARGS__)
#define __builtin_amdgcn_atomic_dec64(...) __builtin_amdgcn_atomic_dec32(__VA_ARGS__)
#define __builtin_amdgcn_fence(...) ::__threadfence()
#define __builtin_amdgcn_s_sleep(duration) __atomic_signal_fence(__ATOMIC_SEQ_CST)
