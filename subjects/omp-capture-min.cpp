// min and max as a capture block that computes from the captured variable: wrong on one thread.
// OpenMP forbids that, and compilers make it an exchange. The pattern is known from Celeritas.
#include <atomverify/adapter.hpp>

#include "common.hpp"
#include "omp_update.hpp"

using namespace subjects;

template <class T, class Next>
T extremum(T* p, T v, Next next) {
  T old{};
#pragma omp atomic capture
  {
    old = *p;
    *p = next(old, v);
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>(OMP_UPDATE(*p += v));
  ops.min<Words>([](auto* p, auto v) { return extremum(p, v, smaller); });
  ops.max<Words>([](auto* p, auto v) { return extremum(p, v, larger); });
}
