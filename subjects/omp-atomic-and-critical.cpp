// add, sub and exch by `omp atomic`; min and max in one critical section, CAS in another.
// The three guards do not exclude each other. The pattern is known from alpaka.
#include <atomverify/adapter.hpp>

#include "common.hpp"
#include "omp_update.hpp"

using namespace subjects;

template <class T, class Next>
T extremum(T* p, T v, Next next) {
  T old;
#pragma omp critical(extremum)
  old = update_plainly(p, v, next);
  return old;
}

template <class T>
T compare_exchange(T* p, T expected, T desired) {
  T old;
#pragma omp critical(compare_exchange)
  old = cas_plainly(p, expected, desired);
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>(OMP_UPDATE(*p += v));
  ops.sub<Words>(OMP_UPDATE(*p -= v));
  ops.exch<Words>(OMP_UPDATE(*p = v));
  ops.min<Words>([](auto* p, auto v) { return extremum(p, v, smaller); });
  ops.max<Words>([](auto* p, auto v) { return extremum(p, v, larger); });
  ops.cas<Words>([](auto* p, auto e, auto d) { return compare_exchange(p, e, d); });
}
