// Load, compute, store: a library built with its threading switched off.
// The pattern is known from Celeritas outside track mode.
#include <atomverify/adapter.hpp>

#include "common.hpp"

using namespace subjects;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>([](auto* p, auto v) { return update_plainly(p, v, sum); });
  ops.min<Words>([](auto* p, auto v) { return update_plainly(p, v, smaller); });
  ops.max<Words>([](auto* p, auto v) { return update_plainly(p, v, larger); });
  ops.exch<Words>([](auto* p, auto v) { return update_plainly(p, v, replaced); });
  ops.cas<Words>([](auto* p, auto e, auto d) { return cas_plainly(p, e, d); });
}
