// verify probe --adapter examples/fmin.cpp
// min and max by std::fmin and std::fmax, which leave the sign of a zero to the compiler.
#include <atomic>
#include <atomverify/adapter.hpp>
#include <cmath>

template <class T, class Next>
T update(T* p, Next next) {
  const std::atomic_ref cell(*p);
  T old = cell.load();
  while (!cell.compare_exchange_weak(old, next(old))) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.min<float, double>(
      [](auto* p, auto v) { return update(p, [=](auto old) { return std::fmin(old, v); }); });
  ops.max<float, double>(
      [](auto* p, auto v) { return update(p, [=](auto old) { return std::fmax(old, v); }); });
}
