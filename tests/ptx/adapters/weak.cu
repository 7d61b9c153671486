// Locks that exclude each other's holders, but do not order what those do. Right with -D FIXED.
#include <atomverify/adapter.hpp>

#include "common.cuh"

static __device__ unsigned next_ticket, serving;

/// The three arguments stand where a fence may: after the lock, and before and after the unlock.
template <class Change, class Acquire, class Release, class Late>
__device__ int under_lock(int* p, Change change, Acquire acquire, Release release, Late late) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  acquire();
  const int old = *p;
  *p = change(old);
  release();
  atomicExch(&lock, 0);
  late();
  return old;
}

__device__ inline unsigned now_serving() {
  unsigned ticket;
  asm volatile("ld" EITHER(".relaxed", ".acquire") ".gpu.u32 %0, [%1];"
               : "=r"(ticket)
               : "l"(&serving)
               : "memory");
  return ticket;
}

__device__ inline int exchange_in_turn(int* p, int v) {
  const unsigned ticket = atomicAdd(&next_ticket, 1);
  while (now_serving() != ticket) {
  }
  const int replaced = *p;
  *p = v;
  asm volatile("st.release.gpu.u32 [%0], %1;" ::"l"(&serving), "r"(ticket + 1) : "memory");
  return replaced;
}

ATOMVERIFY_ADAPTER(ops) {
  const auto fence = [] { __threadfence(); };
  const auto nothing = [] {};
  const auto missing = [] { EITHER(, __threadfence()); };
  const auto narrow = [] { EITHER(__threadfence_block, __threadfence)(); };
  ops.add<int>([=](int* p, int v) {
    return under_lock(p, [=](unsigned old) { return old + v; }, missing, missing, nothing);
  });
  ops.sub<int>([=](int* p, int v) {
    return under_lock(p, [=](unsigned old) { return old - v; }, missing, fence, nothing);
  });
  ops.bit_xor<int>([=](int* p, int v) {
    return under_lock(p, [=](int old) { return old ^ v; }, fence, missing, fence);
  });
  ops.bit_or<int>([=](int* p, int v) {
    return under_lock(p, [=](int old) { return old | v; }, narrow, narrow, nothing);
  });
  ops.exch<int>([](int* p, int v) { return exchange_in_turn(p, v); });
}
