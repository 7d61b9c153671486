// An increment declares the cell as an input alone.
// Seen in the ARC toolchain 448.
#include "../common.hpp"

inline void increment(long* cell) {
#ifdef FIXED
  asm volatile("lock incq %0" : "+m"(*cell));
#else
  asm volatile("lock incq %0" : : "m"(*cell));
#endif
}

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<long>([](long* cell) { increment(cell); });
}
