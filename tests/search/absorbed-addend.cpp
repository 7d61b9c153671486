// A sum that rounding leaves as it was is written back without a CAS.
#include "rare.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<double>(
      racy_add([](double old, double v) { return v != 0 && old * 2 != old && old + v == old; }));
  ops.exch<double>(exchange);
}
