// For types that the hardware cannot add, the fallback is a plain load, add and store.
// Seen in DGL 4031.
#include "../host.hpp"

template <class T>
T add(T* p, T v) {
  if constexpr (std::is_integral_v<T>) {
    return fetch_add(p, v);
  } else {
    const T old = *p;
    *p = old + v;
    return old;
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, double>([](auto* p, auto v) { return add(p, v); });
}
