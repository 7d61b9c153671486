// A first adapter, with a fault to find: the add is done in hardware, the CAS under a mutex.
//   verify --adapter examples/two-guards.cpp
#include <atomverify/adapter.hpp>
#include <mutex>

namespace mylib {

std::mutex mutex;

template <class T>
T fetch_add(T* p, T v) {
  return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
}

template <class T>
T cas(T* p, T expected, T desired) {
  const std::lock_guard<std::mutex> lock(mutex);
  const T old = *p;
  if (old == expected) {
    *p = desired;
  }
  return old;
}

}  // namespace mylib

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, long>([](auto* p, auto v) { return mylib::fetch_add(p, v); });
  ops.cas<int, long>([](auto* p, auto e, auto d) { return mylib::cas(p, e, d); });
}
