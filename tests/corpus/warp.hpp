// Votes and shuffles under one set of names. HIP's take no mask: the active lanes take part.
#pragma once

#include <atomverify/adapter.hpp>
#include <cstdint>

/// A bit for each lane of a warp.
using Lanes = unsigned long long;

#ifdef ATOMVERIFY_HIP

__device__ inline Lanes active_lanes() { return __ballot(1); }
__device__ inline Lanes vote(Lanes lanes, bool yes) { return __ballot(yes) & lanes; }

template <class T>
__device__ T shuffle(Lanes, T value, int source) {
  return __shfl(value, source);
}

#else

__device__ inline Lanes active_lanes() { return __activemask(); }
__device__ inline Lanes vote(Lanes lanes, bool yes) {
  return __ballot_sync(static_cast<unsigned>(lanes), yes);
}

template <class T>
__device__ T shuffle(Lanes lanes, T value, int source) {
  return __shfl_sync(static_cast<unsigned>(lanes), value, source);
}

#endif

__device__ inline Lanes whole_warp() { return ~Lanes{0} >> (64 - warpSize); }
__device__ inline int this_lane() { return threadIdx.x % warpSize; }
__device__ inline int first_of(Lanes lanes) { return __ffsll(static_cast<long long>(lanes)) - 1; }
__device__ inline bool includes(Lanes lanes, int lane) { return (lanes >> lane & 1) != 0; }

/// How many of `lanes` come before this one.
__device__ inline unsigned rank_among(Lanes lanes) {
  return __popcll(lanes & ((Lanes{1} << this_lane()) - 1));
}

/// The active lanes that pass the same `p` as this one.
__device__ inline Lanes lanes_sharing(const void* p) {
  const unsigned long long address = reinterpret_cast<std::uintptr_t>(p);
  for (Lanes rest = active_lanes();;) {
    const Lanes same = vote(rest, shuffle(rest, address, first_of(rest)) == address);
    if (includes(same, this_lane())) {
      return same;
    }
    rest &= ~same;
  }
}
