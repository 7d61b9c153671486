// Void float add by two exchanges: the total comes out right, but others can see the zero between.
#include "native.clh"

static void add_float(ATOMVERIFY_SPACE float* p, float v) {
  do {
    const float sum = NATIVE_EXCH(float, p, 0.0f) + v;
    v = NATIVE_EXCH(float, p, sum);
  } while (v != 0.0f);
}

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_VOID(ops, add, float, add_float(p, v));
  ATOMVERIFY_OLD(ops, exch, float, NATIVE_EXCH(float, p, v));
  ATOMVERIFY_OLD(ops, load, float, *(volatile ATOMVERIFY_SPACE float*)p);
}
