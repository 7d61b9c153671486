// A model of an instruction that takes its address to be global. Given a pointer into shared
// memory, a real one faults or changes some other object; this one changes a spare word.
#pragma once

#include <atomverify/adapter.hpp>

static __device__ unsigned unrelated_word;

__device__ inline bool is_shared(const void* p) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)p);
#elif defined(__CUDA_ARCH__)
  return __isShared(p) != 0;
#else
  return false;  // The compiler's host pass, whose code never runs.
#endif
}

__device__ inline unsigned add_in_global_memory(unsigned* p, unsigned v) {
  return atomicAdd(is_shared(p) ? &unrelated_word : p, v);
}
