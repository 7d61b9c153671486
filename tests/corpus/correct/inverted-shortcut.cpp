// min skips its CAS only when the cell is small enough already.
#include "../host.hpp"

template <class T>
T narrow_min(T* p, T v) {
  T old = load(p);
  while (v < old && !weak_cas(p, old, v)) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.min<std::int8_t>([](auto* p, auto v) { return narrow_min(p, v); });
  ops.max<std::int8_t>([](auto* p, auto v) { return fetch_max(p, v); });
}
