// One fault in each operation, none of which shows without scopes, warps or inline PTX. With
// -D FIXED each is atomic with itself.
#include <atomverify/adapter.hpp>

#include "common.cuh"

/// A warp's leader adds for all. The broadcast must use the mask that elected it.
__device__ inline unsigned aggregated_increment(unsigned* p) {
  const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(p));
  const int lane = threadIdx.x % 32;
  const int leader = __ffs(peers) - 1;
  unsigned base = 0;
  if (lane == leader) {
    base = atomicAdd(p, __popc(peers));
  }
  base = __shfl_sync(EITHER(__activemask(), peers), base, leader);
  return base + __popc(peers & ((1U << lane) - 1));
}

/// The vote must be among the lanes that came.
__device__ inline unsigned voting_subtract(unsigned* p, unsigned v) {
  return update_in_turn(p, EITHER(0xffffffff, __activemask()),
                        [=](unsigned old) { return old - v; });
}

/// A thread that finds the lock taken must not count itself in.
__device__ inline unsigned locked_xor(unsigned* p, unsigned v) {
  while (EITHER(atomicOr(&lock, atomicAdd(&lock, 0) * 2 + 1), atomicExch(&lock, 1)) != 0) {
    __nanosleep(20);
  }
  const unsigned old = atomicXor(p, v);
  atomicAnd(&lock, ~1);
  return old;
}

__device__ inline int signed_minimum(int* p, int v) {
  int old;
  asm volatile("atom.min" EITHER(".u32", ".s32") " %0, [%1], %2;"
               : "=r"(old)
               : "l"(p), "r"(v)
               : "memory");
  return old;
}

/// Without volatile, the compiler drops it where the result is unused.
__device__ inline unsigned assembled_and(unsigned* p, unsigned v) {
  unsigned old;
  asm EITHER(, volatile)("atom.and.b32 %0, [%1], %2;" : "=r"(old) : "l"(p), "r"(v));
  return old;
}

/// The branch for shared memory is not atomic.
__device__ inline int maximum_by_space(int* p, int v) {
  if (EITHER(__isShared(p), false)) {
    const int old = *p;
    *p = max(old, v);
    return old;
  }
  return atomicMax(p, v);
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return EITHER(atomicAdd_block, atomicAdd)(p, v); });
  ops.inc<unsigned>([](unsigned* p) { return aggregated_increment(p); });
  ops.sub<unsigned>([](unsigned* p, unsigned v) { return voting_subtract(p, v); });
  ops.bit_xor<unsigned>([](unsigned* p, unsigned v) { return locked_xor(p, v); });
  ops.min<int>([](int* p, int v) { return signed_minimum(p, v); });
  ops.bit_and<unsigned>([](unsigned* p, unsigned v) { return assembled_and(p, v); });
  ops.max<int>([](int* p, int v) { return maximum_by_space(p, v); });
  ops.exch<int>([](int* p, int v) { return atomicExch(p + EITHER(4, 0), v); });
  // Right only for a warp's first lane.
  ops.bit_or<int>(
      [](int* p, int v) { return atomicOr(p, EITHER(threadIdx.x % 32 == 0, true) ? v : 0); });
}
