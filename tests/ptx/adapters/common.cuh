// The switch between a fault and its twin, and a lock that a warp's lanes take in turn.
#pragma once

#ifdef FIXED
#define EITHER(wrong, right) right
#else
#define EITHER(wrong, right) wrong
#endif

static __device__ int lock;

/// Each of `lanes` takes the lock in turn, and all leave together.
template <class Change>
__device__ unsigned update_in_turn(volatile unsigned* cell, unsigned lanes, Change change) {
  unsigned old = 0;
  for (bool done = false; __ballot_sync(lanes, done) != lanes;) {
    if (!done && atomicCAS(&lock, 0, 1) == 0) {
      __threadfence();
      old = *cell;
      *cell = change(old);
      __threadfence();
      atomicExch(&lock, 0);
      done = true;
    }
  }
  return old;
}
