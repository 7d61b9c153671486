// x86-64 assembly that is right when called, and wrong when inlined. FIXED declares what is
// missing.
#include <atomverify/adapter.hpp>

#ifdef FIXED
#define OR_FIXED(wrong, right) right
#else
#define OR_FIXED(wrong, right) wrong
#endif

using Wide = unsigned __int128;
using Long = unsigned long;

static inline int add_without_memory(int* p, int v) {
  asm volatile("lock xaddl %0, (%1)" : "+r"(v) : "r"(p) : OR_FIXED("cc", "memory"));
  return v;
}

static inline int exchange_without_volatile(int* p, int v) {
  asm OR_FIXED(, volatile)("xchgl %0, (%1)" : "+r"(v) : "r"(p) : "memory");
  return v;
}

static inline int load_without_input(int* p) {
  int v;
  asm volatile("movl (%1), %0" : "=r"(v) : "r"(p) : OR_FIXED("cc", "memory"));
  return v;
}

static inline void subtract_through_scratch(int* p, int v) {
  asm volatile("movl %1, %%r10d; lock subl %%r10d, %0" : "+m"(*p) : "a"(v) : OR_FIXED("cc", "r10"));
}

/// A failure leaves the upper half of what it found in rdx.
static inline bool swap_wide(Wide* p, Wide expected, Wide desired) {
  Long low = Long(expected);
  Long high = Long(expected >> 64);
  Long unused = 0;
  bool swapped;
  asm volatile("lock cmpxchg16b %1"
               : "=@ccz"(swapped), "+m"(*p), "+a"(low), OR_FIXED("+m"(unused), "+d"(high))
               : OR_FIXED("d"(high), "m"(unused)), "b"(Long(desired)), "c"(Long(desired >> 64))
               : "memory");
  return swapped;
}

static inline void flip_bits(Long* p, Long v) {
  auto* declared = reinterpret_cast<OR_FIXED(unsigned, Long)*>(p);
  asm volatile("lock xorq %1, %0" : "+m"(*declared) : "r"(v));
}

static inline void set_bits(Long* p, Long v) {
  if (__builtin_constant_p(v) && v != 0 && (v & (v - 1)) == 0) {
    auto* byte = reinterpret_cast<unsigned char*>(p) + __builtin_ctzl(v) / OR_FIXED(32, 8);
    asm volatile("lock orb %1, %0"
                 : "+m"(*byte)
                 : "iq"(char(1 << __builtin_ctzl(v) % 8))
                 : "memory");
  } else {
    asm volatile("lock orq %1, %0" : "+m"(*p) : "r"(v) : "memory");
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return add_without_memory(p, v); });
  ops.exch<int>([](int* p, int v) { return exchange_without_volatile(p, v); });
  ops.load<int>([](int* p) { return load_without_input(p); });
  ops.sub<int>([](int* p, int v) { subtract_through_scratch(p, v); });
  ops.cas<Wide>([](Wide* p, Wide e, Wide d) { return swap_wide(p, e, d); });
  ops.bit_xor<Long>([](Long* p, Long v) { flip_bits(p, v); });
  ops.bit_or<Long>([](Long* p, Long v) { set_bits(p, v); });
}
