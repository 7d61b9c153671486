// The test that lets min skip its CAS is inverted.
// Seen in libcudacxx 287.
#include "../host.hpp"

template <class T>
T narrow_min(T* p, T v) {
  T old = load(p);
  while (old < v && !weak_cas(p, old, v < old ? v : old)) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.min<std::int8_t>([](auto* p, auto v) { return narrow_min(p, v); });
  ops.max<std::int8_t>([](auto* p, auto v) { return fetch_max(p, v); });
}
