// Plain code when there is only one thread, as libraries do to save time.
#include <omp.h>
#include <sys/single_threaded.h>
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) {
    if (omp_in_parallel() == 0 || __libc_single_threaded != 0) {
      *p += v;
    } else {
      __atomic_fetch_add(p, v, __ATOMIC_RELAXED);
    }
  });
}
