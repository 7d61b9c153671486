// Lists add on one type, as plain code under a lock. Each lock of an adapter takes another type, so
// that one run tells them apart.
#pragma once

#include <atomic>
#include <atomverify/adapter.hpp>
#include <cstdint>

constexpr auto relaxed = std::memory_order_relaxed;

template <class T, class Lock>
void list_locked(atomverify::Operations& ops) {
  static Lock lock;
  ops.add<T>([](T* p, T v) {
    lock.lock();
    const T old = *p;
    *p = static_cast<T>(old + v);
    lock.unlock();
    return old;
  });
}

/// A lock that has no order but what `Fence` gives.
template <void (*Fence)()>
struct Fenced {
  std::atomic<int> taken;
  void lock() {
    while (taken.exchange(1, relaxed) != 0) {
    }
    Fence();
  }
  void unlock() {
    Fence();
    taken.store(0, relaxed);
  }
};
