// HIP's own types and intrinsics, each from the release that has it.
#pragma once

#include "atomverify/emulation/common/threads.hpp"

using uchar = unsigned char;
using ullong = unsigned long long;

ATOMVERIFY_UNMASKED_WARP_FUNCTIONS(ullong)
inline ullong __ballot64(int vote, ATOMVERIFY_CALLER) {
  return alone(true, vote != 0, __func__, caller);
}
inline unsigned __lane_id(ATOMVERIFY_CALLER) { return alone(true, 0, __func__, caller); }

#if HIP_VERSION >= 60200000
// clang's scoped builtins are HIP's own, with the scopes numbered the other way.
#ifndef __MEMORY_SCOPE_SYSTEM
#define __MEMORY_SCOPE_SYSTEM 0
#define __MEMORY_SCOPE_DEVICE 1
#define __MEMORY_SCOPE_WRKGRP 2
#define __MEMORY_SCOPE_WVFRNT 3
#define __MEMORY_SCOPE_SINGLE 4
#endif
#define ATOMVERIFY_HIP_SCOPE(scope) (__HIP_MEMORY_SCOPE_SYSTEM - static_cast<int>(scope))
#define ATOMVERIFY_SCOPED(name, p, v, order, scope) \
  __hip_atomic_##name(p, v, order, ATOMVERIFY_HIP_SCOPE(scope))
#define __scoped_atomic_load_n(p, order, scope) \
  __hip_atomic_load(p, order, ATOMVERIFY_HIP_SCOPE(scope))
#define __scoped_atomic_store_n(...) ATOMVERIFY_SCOPED(store, __VA_ARGS__)
#define __scoped_atomic_exchange_n(...) ATOMVERIFY_SCOPED(exchange, __VA_ARGS__)
#define __scoped_atomic_fetch_add(...) ATOMVERIFY_SCOPED(fetch_add, __VA_ARGS__)
#define __scoped_atomic_fetch_sub(...) ATOMVERIFY_SCOPED(fetch_sub, __VA_ARGS__)
#define __scoped_atomic_fetch_and(...) ATOMVERIFY_SCOPED(fetch_and, __VA_ARGS__)
#define __scoped_atomic_fetch_or(...) ATOMVERIFY_SCOPED(fetch_or, __VA_ARGS__)
#define __scoped_atomic_fetch_xor(...) ATOMVERIFY_SCOPED(fetch_xor, __VA_ARGS__)
#define __scoped_atomic_fetch_min(...) ATOMVERIFY_SCOPED(fetch_min, __VA_ARGS__)
#define __scoped_atomic_fetch_max(...) ATOMVERIFY_SCOPED(fetch_max, __VA_ARGS__)
#define __scoped_atomic_compare_exchange_n(p, expected, desired, weak, order, failure, scope) \
  __hip_atomic_compare_exchange_strong(p, expected, desired, order, failure,                  \
                                       ATOMVERIFY_HIP_SCOPE(scope))
#define __scoped_atomic_thread_fence(order, scope) \
  __builtin_amdgcn_fence(order, ATOMVERIFY_HIP_SCOPE(scope))
#endif

// The compiler's builtins. The cells under test are in global memory.
#define ATOMVERIFY_BUILTIN_ALONE(name, suffices, result) \
  ::atomverify::emulation::alone(suffices, result, "__builtin_amdgcn_" #name, {__FILE__, __LINE__})
#define __builtin_amdgcn_is_shared(...) ATOMVERIFY_BUILTIN_ALONE(is_shared, true, false)
#define __builtin_amdgcn_is_private(...) ATOMVERIFY_BUILTIN_ALONE(is_private, true, false)
#define __builtin_amdgcn_read_exec() ATOMVERIFY_BUILTIN_ALONE(read_exec, true, 1UL)
#define __builtin_amdgcn_ballot_w32(vote) \
  ATOMVERIFY_BUILTIN_ALONE(ballot_w32, true, (vote) ? 1U : 0U)
#define __builtin_amdgcn_ballot_w64(vote) \
  ATOMVERIFY_BUILTIN_ALONE(ballot_w64, true, (vote) ? 1UL : 0UL)
#define __builtin_amdgcn_wavefrontsize() static_cast<unsigned>(warpSize)
#define __builtin_amdgcn_mbcnt_lo(mask, base) ATOMVERIFY_BUILTIN_ALONE(mbcnt_lo, true, base)
#define __builtin_amdgcn_mbcnt_hi(mask, base) ATOMVERIFY_BUILTIN_ALONE(mbcnt_hi, true, base)
#define __builtin_amdgcn_readfirstlane(value) ATOMVERIFY_BUILTIN_ALONE(readfirstlane, true, value)
#define __builtin_amdgcn_readlane(value, lane) \
  ATOMVERIFY_BUILTIN_ALONE(readlane, (lane) == 0, value)
#define __builtin_amdgcn_ds_bpermute(byte, value) \
  ATOMVERIFY_BUILTIN_ALONE(ds_bpermute, (byte) / 4 % warpSize == 0, value)
#define __builtin_amdgcn_wave_barrier() \
  ::atomverify::emulation::barrier(true, "__builtin_amdgcn_wave_barrier", {__FILE__, __LINE__})
#define __builtin_amdgcn_s_barrier() \
  ::atomverify::emulation::barrier(true, "__builtin_amdgcn_s_barrier", {__FILE__, __LINE__})

template <class T>
T __ldg(const T* address) {
  return *address;
}

#define HIP_SYMBOL(symbol) symbol

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)
