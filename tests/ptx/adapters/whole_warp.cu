// Operations that all lanes of a warp make together. Right with -D FIXED.
#include <atomverify/adapter.hpp>

#include "common.cuh"

constexpr unsigned all_lanes = 0xffffffff;

__device__ inline unsigned lane() { return threadIdx.x % 32; }

/// The fault leaves out the upper half of the warp.
template <class T>
__device__ void reduce_and_add(T* p, T v) {
  for (int distance = EITHER(8, 16); distance > 0; distance /= 2) {
    v += __shfl_down_sync(all_lanes, v, distance);
  }
  if (lane() == 0) {
    atomicAdd(p, v);
  }
}

/// The fault gives every lane the same old value.
__device__ inline unsigned scan_and_subtract(unsigned* p, unsigned v) {
  unsigned sum = v;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned lower = __shfl_up_sync(all_lanes, sum, distance);
    sum += lane() >= distance ? lower : 0;
  }
  const unsigned old = __shfl_sync(all_lanes, lane() == 31 ? atomicSub(p, sum) : 0, 31);
  return old - EITHER(0, (sum - v));
}

/// The fault is a plain update by the leader.
__device__ inline unsigned increment_all(unsigned* p) {
  unsigned base = 0;
  if (lane() == 0) {
    volatile unsigned* cell = p;
    EITHER(*cell = (base = *cell) + 32, base = atomicAdd(p, 32));
  }
  return __shfl_sync(all_lanes, base, 0) + lane() + 1;
}

/// Right either way.
__device__ inline unsigned voting_xor(unsigned* p, unsigned v) {
  return update_in_turn(p, all_lanes, [=](unsigned old) { return old ^ v; });
}

ATOMVERIFY_ADAPTER(ops) {
  using atomverify::whole_warp;
  ops.add<unsigned, float>([](auto* p, auto v) { reduce_and_add(p, v); }, whole_warp);
  ops.sub<unsigned>([](auto* p, auto v) { return scan_and_subtract(p, v); }, whole_warp);
  ops.inc<unsigned>([](auto* p) { return increment_all(p); }, atomverify::returns_new | whole_warp);
  ops.bit_xor<unsigned>([](auto* p, auto v) { return voting_xor(p, v); }, whole_warp);
}
