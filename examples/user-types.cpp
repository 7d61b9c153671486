// verify --adapter examples/user-types.cpp
// A complex number under a critical section, and operations that atomverify does not know.
#include <atomverify/adapter.hpp>
#include <complex>
#include <optional>
#include <utility>

using Complex = std::complex<double>;

template <class Next>
Complex update(Complex* p, Next next) {
  Complex old;
#pragma omp critical(complex)
  old = std::exchange(*p, next(*p));
  return old;
}

ATOMVERIFY_TYPE(Complex, "complex", double, double);

ATOMVERIFY_ADAPTER(ops) {
  ops.define<Complex>(
      "add", [](Complex* p, Complex v) { return update(p, [=](Complex old) { return old + v; }); },
      [](Complex old, Complex v) { return old + v; });
  ops.define<Complex>(
      "conjugate", [](Complex* p) { update(p, [](Complex old) { return std::conj(old); }); },
      [](Complex old) { return std::conj(old); });
  ops.exch<Complex>([](Complex* p, Complex v) { return update(p, [=](Complex) { return v; }); });

  // A meaning that returns an optional gets every value, not only small ones.
  ops.define<unsigned>(
      "nand", [](unsigned* p, unsigned v) { return __atomic_fetch_nand(p, v, __ATOMIC_RELAXED); },
      [](unsigned old, unsigned v) { return std::optional(~(old & v)); });
  ops.add<unsigned>(
      [](unsigned* p, unsigned v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
}
