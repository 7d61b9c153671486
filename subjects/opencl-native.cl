// OpenCL's own atomic functions.
#include "native.clh"

#define LIST_INTEGER(T)                                  \
  ATOMVERIFY_OLD(ops, add, T, NATIVE(add, T, p, v));     \
  ATOMVERIFY_OLD(ops, sub, T, NATIVE(sub, T, p, v));     \
  ATOMVERIFY_OLD(ops, min, T, NATIVE(min, T, p, v));     \
  ATOMVERIFY_OLD(ops, max, T, NATIVE(max, T, p, v));     \
  ATOMVERIFY_OLD(ops, bit_and, T, NATIVE(and, T, p, v)); \
  ATOMVERIFY_OLD(ops, bit_or, T, NATIVE(or, T, p, v));   \
  ATOMVERIFY_OLD(ops, bit_xor, T, NATIVE(xor, T, p, v)); \
  ATOMVERIFY_OLD(ops, exch, T, NATIVE_EXCH(T, p, v));    \
  ATOMVERIFY_OLD(ops, cas, T, native_cas_##T(p, expected, desired))

ATOMVERIFY_ADAPTER(ops) {
  LIST_INTEGER(int);
  LIST_INTEGER(uint);
#ifdef HAS_64_BIT_ATOMICS
  LIST_INTEGER(long);
  LIST_INTEGER(ulong);
#endif
  ATOMVERIFY_OLD(ops, exch, float, NATIVE_EXCH(float, p, v));
#ifndef ATOMVERIFY_SYSTEM_SCOPE
  ATOMVERIFY_OLD(ops, inc, int, atomic_inc(p));
  ATOMVERIFY_OLD(ops, inc, uint, atomic_inc(p));
  ATOMVERIFY_OLD(ops, dec, int, atomic_dec(p));
  ATOMVERIFY_OLD(ops, dec, uint, atomic_dec(p));
#endif
}
