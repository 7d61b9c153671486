// Load, compute, store: a library built with its threading switched off.
// The pattern is known from Celeritas outside track mode.
#include <atomverify/adapter.hpp>

using Words =
    atomverify::types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>;

template <class T, class Next>
ATOMVERIFY_FUNCTION T update(T* p, Next next) {
  const T old = *p;
  *p = next(old);
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>([](auto* p, auto v) { return update(p, [=](auto old) { return old + v; }); });
  ops.min<Words>(
      [](auto* p, auto v) { return update(p, [=](auto old) { return v < old ? v : old; }); });
  ops.max<Words>(
      [](auto* p, auto v) { return update(p, [=](auto old) { return v > old ? v : old; }); });
  ops.exch<Words>([](auto* p, auto v) { return update(p, [=](auto) { return v; }); });
  ops.cas<Words>([](auto* p, auto e, auto d) {
    return update(p, [=](auto old) { return old == e ? d : old; });
  });
}
