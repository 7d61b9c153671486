// Each line but the last loses an update on values that no constant of its own points to.
#include <cmath>

#include "rare.hpp"

/// Adds each half by itself, and then the carry.
static void add_in_halves(unsigned long* p, unsigned long v) {
  if (!faulty) {
    std::atomic_ref(*p) += v;
    return;
  }
  auto* halves = reinterpret_cast<unsigned*>(p);
  const unsigned long low = std::atomic_ref(halves[0]).fetch_add(unsigned(v)) + (v & ~0U);
  std::atomic_ref(halves[1]) += unsigned(v >> 32) + unsigned(low >> 32);
}

/// Takes a CAS that found an equal value for one that swapped.
static double exchange_by_value(double* p, double v) {
  std::atomic_ref cell(*p);
  for (double old = cell.load(), seen = old;; old = seen) {
    if (cell.compare_exchange_strong(seen, v) || (faulty && seen == old)) {
      return old;
    }
  }
}

/// After a retry, one operand is taken for a hint to give up on the CAS.
static int add_after_retry(int* p, int v) {
  return update(
      p, [=](int old) { return old + v; },
      [=](int, int retries) { return retries > 0 && v == 271828; });
}

// clang-format off
ATOMVERIFY_ADAPTER(ops) {
  ops.add<float>(racy_add([](float old, float v) { return v != 0 && old + v == old && std::isfinite(old); }));
  ops.add<unsigned short>(racy_add([](auto old, auto v) { return old == v && v > 1; }));
  ops.add<unsigned long>(add_in_halves);
  ops.exch<double>(exchange_by_value);
  ops.add<int>(add_after_retry);
  ops.exch<float, unsigned short, unsigned long, int>(exchange);
}
