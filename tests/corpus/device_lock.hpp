// A table of spin locks in a GPU's global memory.
#pragma once

#include <atomverify/adapter.hpp>
#include <cstdint>

constexpr unsigned lock_count = 4096;
static __device__ int locks[lock_count];

__device__ inline int* lock_of_address(const void* p) {
  return &locks[reinterpret_cast<std::uintptr_t>(p) / 16 % lock_count];
}

/// If the lock is free, adds under it and sets `old`. It never waits, since the lane that holds the
/// lock may run in lockstep with this one.
__device__ inline bool try_locked_add(int* lock, unsigned* p, unsigned v, unsigned& old) {
  if (atomicCAS(lock, 0, 1) != 0) {
    return false;
  }
  __threadfence();
  volatile unsigned* cell = p;
  old = *cell;
  *cell = old + v;
  __threadfence();
  atomicExch(lock, 0);
  return true;
}
