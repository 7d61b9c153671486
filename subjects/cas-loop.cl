// Float and 64-bit operations by CAS loops that compare integers, so NaN cannot hang them.
#include "native.clh"

// Defines `name(p, v)`, which stores `next`, an expression of `old` and `v`, and returns `old`.
#define DEFINE_LOOP(name, T, Word, next)                         \
  static T name(ATOMVERIFY_SPACE T* p, T v) {                    \
    ATOMVERIFY_SPACE Word* word = (ATOMVERIFY_SPACE Word*)p;     \
    Word seen = *(volatile ATOMVERIFY_SPACE Word*)word, assumed; \
    do {                                                         \
      assumed = seen;                                            \
      const T old = as_##T(assumed);                             \
      seen = native_cas_##Word(word, assumed, as_##Word(next));  \
    } while (seen != assumed);                                   \
    return as_##T(seen);                                         \
  }

DEFINE_LOOP(add_float, float, uint, old + v)
DEFINE_LOOP(min_float, float, uint, v < old ? v : old)
DEFINE_LOOP(max_float, float, uint, v > old ? v : old)

#if defined(HAS_64_BIT_ATOMICS) && defined(cl_khr_fp64)
#define HAS_WIDE_TYPES
DEFINE_LOOP(add_double, double, ulong, old + v)
DEFINE_LOOP(max_ulong, ulong, ulong, v > old ? v : old)
#endif

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_VOID(ops, add, float, add_float(p, v));
  ATOMVERIFY_VOID(ops, min, float, min_float(p, v));
  ATOMVERIFY_VOID(ops, max, float, max_float(p, v));
  ATOMVERIFY_OLD(ops, exch, float, NATIVE_EXCH(float, p, v));
#ifdef HAS_WIDE_TYPES
  ATOMVERIFY_OLD(ops, add, double, add_double(p, v));
  ATOMVERIFY_OLD(ops, max, ulong, max_ulong(p, v));
  ATOMVERIFY_OLD(ops, exch, ulong, NATIVE_EXCH(ulong, p, v));
  ATOMVERIFY_OLD(ops, cas, ulong, native_cas_ulong(p, expected, desired));
#endif
}
