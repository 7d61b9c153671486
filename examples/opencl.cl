// An OpenCL adapter, with a fault to find: the float add makes one attempt and does not retry.
//   verify --adapter examples/opencl.cl --backend opencl
#include <atomverify/adapter.clh>

void mylib_add(volatile ATOMVERIFY_SPACE float* p, float v) {
  const float old = *p;
  atomic_cmpxchg((volatile ATOMVERIFY_SPACE uint*)p, as_uint(old), as_uint(old + v));
}

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_OLD(ops, add, int, atomic_add(p, v));
  ATOMVERIFY_BOOL(ops, cas, int, atomic_cmpxchg(p, expected, desired) == expected);
  ATOMVERIFY_VOID(ops, add, float, mylib_add(p, v));
}
