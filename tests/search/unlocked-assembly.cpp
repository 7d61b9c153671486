// x86-64 assembly that lacks its lock prefix on one path: for a literal 1 or, with COMPARED, for
// one operand.
#include <atomverify/adapter.hpp>

#ifdef FIXED
#define PREFIX "lock "
#else
#define PREFIX ""
#endif

#ifdef COMPARED
#define IS_SPECIAL(v) ((v) == 314159)
#else
#define IS_SPECIAL(v) (__builtin_constant_p(v) && (v) == 1)
#endif

static inline void subtract(long* p, long v) {
  if (IS_SPECIAL(v)) {
    asm volatile(PREFIX "subq %1, %0" : "+m"(*p) : "er"(v));
  } else {
    asm volatile("lock subq %1, %0" : "+m"(*p) : "er"(v));
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.sub<long>([](long* p, long v) { subtract(p, v); });
}
