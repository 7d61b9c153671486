// The few hardware operations that the portable subjects build on.
#pragma once

#include <atomverify/adapter.hpp>

namespace subjects {

using u64 = unsigned long long;

template <class To, class From>
ATOMVERIFY_FUNCTION To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

#ifdef ATOMVERIFY_HOST

template <class T>
T native_cas(T* p, T expected, T desired) {
  __atomic_compare_exchange(p, &expected, &desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
T native_exch(T* p, T v) {
  T old;
  __atomic_exchange(p, &v, &old, __ATOMIC_RELAXED);
  return old;
}

template <class T>
T native_load(T* p) {
  T value;
  __atomic_load(p, &value, __ATOMIC_RELAXED);
  return value;
}

#else

// Only the _system functions are atomic with the host.
#ifdef ATOMVERIFY_SYSTEM_SCOPE
#define SCOPED(function) function##_system
#else
#define SCOPED(function) function
#endif

template <class T>
__device__ T native_cas(T* p, T expected, T desired) {
  return SCOPED(atomicCAS)(p, expected, desired);
}

template <class T>
__device__ T native_exch(T* p, T v) {
  return SCOPED(atomicExch)(p, v);
}

template <class T>
__device__ T native_load(T* p) {
  return *static_cast<volatile T*>(p);
}

#endif

}  // namespace subjects
