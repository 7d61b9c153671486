// Kokkos 3.4, from Debian's libtrilinos-kokkos-dev. That build has only the Serial backend, whose
// atomics are plain code, so threads from elsewhere lose updates:
//   verify --adapter examples/kokkos.cpp -I /usr/include/trilinos --flags -ltrilinos_kokkoscore
#include <Kokkos_Core.hpp>
#include <atomverify/adapter.hpp>

ATOMVERIFY_SETUP { Kokkos::initialize(); }

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, long, double>([](auto* p, auto v) { return Kokkos::atomic_fetch_add(p, v); });
  ops.max<int, long, double>([](auto* p, auto v) { return Kokkos::atomic_fetch_max(p, v); });
  ops.exch<int, long, double>([](auto* p, auto v) { return Kokkos::atomic_exchange(p, v); });
}
