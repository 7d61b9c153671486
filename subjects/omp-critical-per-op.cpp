// One OpenMP lock for each operation and type, as users write to extend a library to their types.
// The pattern is known from alpaka.
#include <omp.h>

#include <atomverify/adapter.hpp>

#include "common.hpp"

using namespace subjects;

struct Lock {
  Lock() { omp_init_lock(&handle); }
  omp_lock_t handle{};
};

// The name of a critical section is global, so a lock for each instantiation takes a variable.
template <class Body>
auto under_own_lock(Body body) {
  static Lock lock;
  omp_set_lock(&lock.handle);
  const auto old = body();
  omp_unset_lock(&lock.handle);
  return old;
}

template <class T, class Next>
T update(T* p, T v, Next next) {
  return under_own_lock([&] { return update_plainly(p, v, next); });
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Words>([](auto* p, auto v) { return update(p, v, sum); });
  ops.sub<Words>([](auto* p, auto v) { return update(p, v, difference); });
  ops.min<Words>([](auto* p, auto v) { return update(p, v, smaller); });
  ops.max<Words>([](auto* p, auto v) { return update(p, v, larger); });
  ops.exch<Words>([](auto* p, auto v) { return update(p, v, replaced); });
  ops.cas<Words>(
      [](auto* p, auto e, auto d) { return under_own_lock([&] { return cas_plainly(p, e, d); }); });
}
