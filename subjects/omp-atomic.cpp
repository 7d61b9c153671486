// `omp atomic capture`; `compare` where the compiler gets it right, else a CAS loop.
#include <atomverify/adapter.hpp>

#include "common.hpp"
#include "native.hpp"
#include "omp_update.hpp"

using namespace subjects;

// The build defines this after running probes/omp_compare.cpp, since _OPENMP does not tell.
#ifdef OMP_COMPARE_WORKS
template <class T>
T compare_exchange(T* p, T expected, T desired) {
  T old;
#pragma omp atomic compare capture
  {
    old = *p;
    if (*p == expected) {
      *p = desired;
    }
  }
  return old;
}
constexpr auto omp_min = [](auto* p, auto v) {
  decltype(v) old;
#pragma omp atomic compare capture
  {
    old = *p;
    *p = v < *p ? v : *p;
  }
  return old;
};
constexpr auto omp_max = [](auto* p, auto v) {
  decltype(v) old;
#pragma omp atomic compare capture
  {
    old = *p;
    *p = v > *p ? v : *p;
  }
  return old;
};
#else
constexpr auto compare_exchange = [](auto* p, auto e, auto d) { return native_cas(p, e, d); };
constexpr auto omp_min = [](auto* p, auto v) { return update_by_cas(p, v, smaller); };
constexpr auto omp_max = [](auto* p, auto v) { return update_by_cas(p, v, larger); };
#endif

constexpr auto omp_add = OMP_UPDATE(*p += v);
constexpr auto omp_sub = OMP_UPDATE(*p -= v);

constexpr auto omp_load = [](auto* p) {
  std::remove_pointer_t<decltype(p)> value;
#pragma omp atomic read
  value = p[0];
  return value;
};

constexpr auto omp_store = [](auto* p, auto v) {
#pragma omp atomic write
  p[0] = v;
};

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Numbers>(omp_add);
  ops.sub<Numbers>(omp_sub);
  ops.mul<Numbers>(OMP_UPDATE(*p *= v));
  ops.min<Numbers>(omp_min);
  ops.max<Numbers>(omp_max);
  ops.bit_and<Integers>(OMP_UPDATE(*p &= v));
  ops.bit_or<Integers>(OMP_UPDATE(*p |= v));
  ops.bit_xor<Integers>(OMP_UPDATE(*p ^= v));
  ops.exch<Numbers>(OMP_UPDATE(*p = v));
  ops.inc<Numbers>([]<class T>(T* p) { return omp_add(p, T{1}); });
  ops.dec<Numbers>([]<class T>(T* p) { return omp_sub(p, T{1}); });
  ops.inc_wrap<Integers>([](auto* p, auto limit) { return update_by_cas(p, limit, wrapped_up); });
  ops.dec_wrap<Integers>([](auto* p, auto limit) { return update_by_cas(p, limit, wrapped_down); });
  ops.cas<Numbers>([](auto* p, auto e, auto d) { return compare_exchange(p, e, d); });
  ops.load<Numbers>(omp_load);
  ops.store<Numbers>(omp_store);
}
