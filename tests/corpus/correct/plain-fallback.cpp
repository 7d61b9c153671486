// For types that the hardware cannot add, the fallback is a CAS loop.
#include "../host.hpp"

template <class T>
T add(T* p, T v) {
  if constexpr (std::is_integral_v<T>) {
    return fetch_add(p, v);
  } else {
    return update(p, [v](T old) { return old + v; });
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, double>([](auto* p, auto v) { return add(p, v); });
}
