// An unnamed critical section around a named one.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, double>([](auto* p, auto v) {
#pragma omp critical
#pragma omp critical(inner)
    *p += v;
  });
}
