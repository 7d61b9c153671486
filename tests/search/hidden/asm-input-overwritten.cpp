// A store by xchg declares its register as an input, though it receives the old value.
// Seen in DynamoRIO 1805.
#include "../common.hpp"

inline void store(int* cell, int value) {
#ifdef FIXED
  asm volatile("xchgl %1, %0" : "+m"(*cell), "+r"(value) : : "memory");
#else
  asm volatile("xchgl %1, %0" : "+m"(*cell) : "r"(value) : "memory");
#endif
}

ATOMVERIFY_ADAPTER(ops) {
  ops.store<int>([](int* cell, int value) { store(cell, value); });
}
