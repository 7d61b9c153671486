// Nothing is greater than infinity, so max stores it and returns what it read before.
#include <cmath>

#include "../common.hpp"

double fetch_max(double* cell, double value) {
  std::atomic_ref ref(*cell);
  double old = ref.load();
  if (!fixed && value == HUGE_VAL && old < value) {
    ref.store(value);
    return old;
  }
  while (old < value && !ref.compare_exchange_strong(old, value)) {
  }
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.max<double>(fetch_max); }
