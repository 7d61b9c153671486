// OpenCL C 1.2 has no variable that all work-groups share, so a CAS on the cell replaces the lock.
#include <atomverify/adapter.clh>

static void add_by_cas(volatile __global uint* p, uint v) {
  uint old = *p;
  uint assumed;
  do {
    assumed = old;
    old = atomic_cmpxchg(p, assumed, assumed + v);
  } while (old != assumed);
}

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_VOID(ops, add, uint, add_by_cas(p, v));
}
