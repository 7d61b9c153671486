// The sound primitives that the corpus's CPU adapters build on.
#pragma once

#include <pthread.h>

#include <atomverify/adapter.hpp>
#include <cstdint>

using u128 = unsigned __int128;

template <class To, class From>
To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

template <class T>
T load(T* p) {
  T value;
  __atomic_load(p, &value, __ATOMIC_RELAXED);
  return value;
}

template <class T>
void store(T* p, T v) {
  __atomic_store(p, &v, __ATOMIC_RELAXED);
}

template <class T>
T fetch_add(T* p, T v) {
  return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
}

/// Compares bits, and leaves what it found in `expected`.
template <class T>
bool strong_cas(T* p, T& expected, T desired) {
  return __atomic_compare_exchange(p, &expected, &desired, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
}

/// The same, but it may fail for no reason.
template <class T>
bool weak_cas(T* p, T& expected, T desired) {
  return __atomic_compare_exchange(p, &expected, &desired, true, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
}

/// A strong CAS that returns what it found.
template <class T>
T value_cas(T* p, T expected, T desired) {
  strong_cas(p, expected, desired);
  return expected;
}

/// Stores `next(old)` and returns `old`.
template <class T, class Next>
T update(T* p, Next next) {
  T old = load(p);
  while (!weak_cas(p, old, static_cast<T>(next(old)))) {
  }
  return old;
}

template <class T>
T fetch_min(T* p, T v) {
  return update(p, [v](T old) { return v < old ? v : old; });
}

template <class T>
T fetch_max(T* p, T v) {
  return update(p, [v](T old) { return v > old ? v : old; });
}

/// Holds the library's one mutex.
class Locked {
 public:
  Locked() { pthread_mutex_lock(&mutex_); }
  Locked(const Locked&) = delete;
  ~Locked() { pthread_mutex_unlock(&mutex_); }

 private:
  static inline pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

/// Atomic only with what else holds the mutex.
template <class T>
T locked_cas(T* p, T expected, T desired) {
  const Locked locked;
  const T old = *p;
  if (old == expected) {
    *p = desired;
  }
  return old;
}
