// A CAS reads its flag in a second statement, and the compiler may put anything between the two.
// Seen in DynamoRIO 7701.
#include "../common.hpp"

inline bool compare_and_set(int* cell, int expected, int desired) {
  int swapped = 0;
#ifdef FIXED
  asm volatile("lock cmpxchgl %3, %0; sete %b2"
               : "+m"(*cell), "+a"(expected), "+&q"(swapped)
               : "r"(desired)
               : "memory");
#else
  asm volatile("lock cmpxchgl %2, %0" : "+m"(*cell), "+a"(expected) : "r"(desired) : "memory");
  asm volatile("sete %b0" : "+q"(swapped));
#endif
  return swapped != 0;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<int>([](int* cell, int old, int value) { return compare_and_set(cell, old, value); });
}
