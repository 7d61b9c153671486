// HIP's atomic functions: the overloads that the release in HIP_VERSION has, and no others, and
// then its compiler's builtins. They are the same on every target.
#pragma once

#include "atomverify/emulation/common/atomic_operations.hpp"
#include "atomverify/emulation/common/threads.hpp"

#define ATOMVERIFY_NUMBER_OVERLOADS(scope, T)         \
  ATOMVERIFY_OVERLOAD(atomicAdd, scope, fetch_add, T) \
  ATOMVERIFY_OVERLOAD(atomicSub, scope, fetch_sub, T) \
  ATOMVERIFY_OVERLOAD(atomicExch, scope, exchange, T) \
  ATOMVERIFY_MIN_MAX_OVERLOADS(scope, T)              \
  ATOMVERIFY_CAS_OVERLOAD(scope, T)

#define ATOMVERIFY_INTEGER_OVERLOADS(scope, T) \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, T)        \
  ATOMVERIFY_BITWISE_OVERLOADS(scope, T)

#define ATOMVERIFY_SCOPE_OVERLOADS(scope)                 \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, int)                \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned)           \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned long)      \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned long long) \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, float)               \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, double)

ATOMVERIFY_SCOPE_OVERLOADS()
ATOMVERIFY_SCOPE_OVERLOADS(_system)
ATOMVERIFY_WRAPPING_OVERLOADS()

ATOMVERIFY_OVERLOAD(safeAtomicAdd, , fetch_add, float)
ATOMVERIFY_OVERLOAD(safeAtomicAdd, , fetch_add, double)
ATOMVERIFY_OVERLOAD(unsafeAtomicAdd, , fetch_add, float)
ATOMVERIFY_OVERLOAD(unsafeAtomicAdd, , fetch_add, double)

#if HIP_VERSION >= 50300000
#define ATOMVERIFY_FLOAT_EXTREMA(T)                    \
  ATOMVERIFY_OVERLOAD(safeAtomicMin, , fetch_min, T)   \
  ATOMVERIFY_OVERLOAD(safeAtomicMax, , fetch_max, T)   \
  ATOMVERIFY_OVERLOAD(unsafeAtomicMin, , fetch_min, T) \
  ATOMVERIFY_OVERLOAD(unsafeAtomicMax, , fetch_max, T)
ATOMVERIFY_FLOAT_EXTREMA(float)
ATOMVERIFY_FLOAT_EXTREMA(double)
#endif
#if HIP_VERSION >= 50700000
ATOMVERIFY_MIN_MAX_OVERLOADS(, long long)
ATOMVERIFY_MIN_MAX_OVERLOADS(_system, long long)
#endif
#if HIP_VERSION >= 70000000
ATOMVERIFY_CAS_OVERLOAD(, unsigned short)
ATOMVERIFY_CAS_OVERLOAD(_system, unsigned short)
#endif

// The header of each 16-bit float type has these, on the type and on its pair.
#define ATOMVERIFY_ADDS_ON_BOTH(name, T)         \
  ATOMVERIFY_FLOAT16_ATOMIC_ADD(name, T, __hadd) \
  ATOMVERIFY_FLOAT16_ATOMIC_ADD(name, T##2, __hadd2)
#if HIP_VERSION >= 71300000
#define ATOMVERIFY_HIP_FLOAT16_ADDS(T) \
  ATOMVERIFY_ADDS_ON_BOTH(unsafeAtomicAdd, T) ATOMVERIFY_ADDS_ON_BOTH(atomicAdd, T)
#elif HIP_VERSION >= 60400000
#define ATOMVERIFY_HIP_FLOAT16_ADDS(T) ATOMVERIFY_ADDS_ON_BOTH(unsafeAtomicAdd, T)
#elif HIP_VERSION >= 60300000
#define ATOMVERIFY_HIP_FLOAT16_ADDS(T) ATOMVERIFY_FLOAT16_ATOMIC_ADD(unsafeAtomicAdd, T##2, __hadd2)
#else
#define ATOMVERIFY_HIP_FLOAT16_ADDS(T)
#endif

inline void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }

// Like the real ones, the builtins take any type. An order stronger than relaxed is a fence beside
// the access.
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace atomverify::emulation {

/// The threads span an agent, which is a device, and each has a workgroup to itself. So a narrower
/// scope orders nothing between them. Returns whether this one does.
inline bool spans_the_threads(int scope, Caller caller) {
  if (scope != __HIP_MEMORY_SCOPE_AGENT) {
    unexercised(scope == __HIP_MEMORY_SCOPE_SYSTEM      ? "__HIP_MEMORY_SCOPE_SYSTEM"
                : scope == __HIP_MEMORY_SCOPE_WORKGROUP ? "__HIP_MEMORY_SCOPE_WORKGROUP"
                : scope == __HIP_MEMORY_SCOPE_WAVEFRONT ? "__HIP_MEMORY_SCOPE_WAVEFRONT"
                                                        : "__HIP_MEMORY_SCOPE_SINGLETHREAD",
                caller);
  }
  return scope >= __HIP_MEMORY_SCOPE_AGENT;
}

/// The amdgcn builtins spell a scope as LLVM does, and the system's as "".
ATOMVERIFY_UNINSTRUMENTED inline bool spans_the_threads(const char* scope, Caller caller) {
  return spans_the_threads(scope[0] == 'a'   ? __HIP_MEMORY_SCOPE_AGENT
                           : scope[0] == 's' ? __HIP_MEMORY_SCOPE_SINGLETHREAD
                           : scope[0] != 'w' ? __HIP_MEMORY_SCOPE_SYSTEM
                           : scope[1] == 'o' ? __HIP_MEMORY_SCOPE_WORKGROUP
                                             : __HIP_MEMORY_SCOPE_WAVEFRONT,
                           caller);
}

template <class Order, class Scope, class... AddressSpaces>
void scoped_fence(Caller caller, Order order, Scope scope, AddressSpaces...) {
  spans_the_threads(scope, caller) ? device_fence(static_cast<int>(order)) : block_fence();
}

/// Releases when it is made, and acquires when it ends. As a temporary it brackets its full
/// expression.
class Ordered {
 public:
  template <class Order, class Scope, class Failure = int>
  Ordered(Order order, Scope scope, Failure on_failure = __ATOMIC_RELAXED, ATOMVERIFY_CALLER)
      : order_(joined(static_cast<int>(order), static_cast<int>(on_failure))),
        spans_the_threads_(spans_the_threads(scope, caller)) {
    fence(order_ == __ATOMIC_ACQ_REL  ? __ATOMIC_RELEASE
          : order_ < __ATOMIC_RELEASE ? __ATOMIC_RELAXED
                                      : order_);
  }
  ~Ordered() {
    fence(order_ == __ATOMIC_ACQ_REL   ? __ATOMIC_ACQUIRE
          : order_ == __ATOMIC_RELEASE ? __ATOMIC_RELAXED
                                       : order_);
  }

 private:
  static int joined(int order, int on_failure) {
    if (order == __ATOMIC_RELEASE && on_failure != __ATOMIC_RELAXED &&
        on_failure < __ATOMIC_RELEASE) {
      return __ATOMIC_ACQ_REL;
    }
    return order > on_failure ? order : on_failure;
  }

  void fence(int order) const {
    if (order != __ATOMIC_RELAXED) {
      spans_the_threads_ ? device_fence(order) : block_fence();
    }
  }

  int order_;
  bool spans_the_threads_;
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

#define ATOMVERIFY_ORDERED(order, scope, ...) \
  (::atomverify::emulation::Ordered(order, scope), ::atomverify::emulation::__VA_ARGS__)
#define ATOMVERIFY_PLAIN(address) ::atomverify::emulation::plain(address)
#define ATOMVERIFY_BUILTIN(operation, address, value, order, scope)                         \
  ATOMVERIFY_ORDERED(order, scope,                                                          \
                     operation<std::remove_pointer_t<decltype(ATOMVERIFY_PLAIN(address))>>( \
                         ATOMVERIFY_PLAIN(address), value))

#define __hip_atomic_load(p, order, scope) \
  ATOMVERIFY_ORDERED(order, scope, load(ATOMVERIFY_PLAIN(p)))
#define __hip_atomic_store(p, v, order, scope) ATOMVERIFY_BUILTIN(store, p, v, order, scope)
#define __hip_atomic_exchange(p, v, order, scope) ATOMVERIFY_BUILTIN(exchange, p, v, order, scope)
#define __hip_atomic_fetch_add(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_add, p, v, order, scope)
#define __hip_atomic_fetch_sub(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_sub, p, v, order, scope)
#define __hip_atomic_fetch_and(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_and, p, v, order, scope)
#define __hip_atomic_fetch_or(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_or, p, v, order, scope)
#define __hip_atomic_fetch_xor(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_xor, p, v, order, scope)
#define __hip_atomic_fetch_min(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_min, p, v, order, scope)
#define __hip_atomic_fetch_max(p, v, order, scope) ATOMVERIFY_BUILTIN(fetch_max, p, v, order, scope)
#define __hip_atomic_compare_exchange_strong(p, expected, desired, order, failure_order, scope) \
  (::atomverify::emulation::Ordered(order, scope, failure_order),                               \
   ::atomverify::emulation::compare_exchange(ATOMVERIFY_PLAIN(p), expected, desired))
#define __hip_atomic_compare_exchange_weak(...) __hip_atomic_compare_exchange_strong(__VA_ARGS__)

#define __builtin_amdgcn_atomic_inc32(p, v, order, scope) \
  ATOMVERIFY_BUILTIN(fetch_inc_wrap, p, v, order, scope)
#define __builtin_amdgcn_atomic_dec32(p, v, order, scope) \
  ATOMVERIFY_BUILTIN(fetch_dec_wrap, p, v, order, scope)
#define __builtin_amdgcn_atomic_inc64(...) __builtin_amdgcn_atomic_inc32(__VA_ARGS__)
#define __builtin_amdgcn_atomic_dec64(...) __builtin_amdgcn_atomic_dec32(__VA_ARGS__)
#define __builtin_amdgcn_fence(order, ...) \
  ::atomverify::emulation::scoped_fence({__FILE__, __LINE__}, order, __VA_ARGS__)
#define __builtin_amdgcn_s_sleep(duration) __atomic_signal_fence(__ATOMIC_SEQ_CST)
