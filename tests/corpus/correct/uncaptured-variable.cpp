// A capture block cannot express min, so a critical section reads the cell and then computes.
#include <atomverify/adapter.hpp>

static int smaller(int a, int b) { return b < a ? b : a; }

ATOMVERIFY_ADAPTER(ops) {
  ops.min<int>([](int* p, int v) {
    int old = 0;
#pragma omp critical
    {
      old = *p;
      *p = smaller(old, v);
    }
    return old;
  });
}
