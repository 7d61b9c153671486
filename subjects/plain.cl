// Load, compute, store: a library built with its threading switched off.
#include <atomverify/adapter.clh>

// `old` takes the cell's value, and the expression gives what is stored.
#define LIST(operation, T, next) \
  { T old; ATOMVERIFY_OLD(ops, operation, T, (old = *p, *p = (next), old)); }

#define LIST_TYPE(T)             \
  LIST(add, T, old + v)          \
  LIST(min, T, v < old ? v : old) \
  LIST(max, T, v > old ? v : old) \
  LIST(exch, T, v)               \
  LIST(cas, T, old == expected ? desired : old)

ATOMVERIFY_ADAPTER(ops) {
  LIST_TYPE(int)
  LIST_TYPE(uint)
  LIST_TYPE(long)
  LIST_TYPE(ulong)
  LIST_TYPE(float)
#ifdef cl_khr_fp64
  LIST_TYPE(double)
#endif
}
