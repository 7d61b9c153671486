// A capture block computes the stored value from the variable that it has yet to capture.
// Seen in AliceO2 PR 3676.
// OpenMP forbids this. Compilers accept it, and evaluate the expression before the exchange.
#include <atomverify/adapter.hpp>

static int smaller(int a, int b) { return b < a ? b : a; }

ATOMVERIFY_ADAPTER(ops) {
  ops.min<int>([](int* p, int v) {
    int old = 0;
#pragma omp atomic capture
    {
      old = *p;
      *p = smaller(old, v);
    }
    return old;
  });
}
