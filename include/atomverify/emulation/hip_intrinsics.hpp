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
ATOMVERIFY_MASKED_WARP_FUNCTIONS(ullong)
ATOMVERIFY_MATCHES(ullong)
template <class T>
ullong __match_any(T, ATOMVERIFY_CALLER) {
  return alone(true, atomverify::emulation::own_lane, __func__, caller);
}
template <class T>
ullong __match_all(T, int* all_agree, ATOMVERIFY_CALLER) {
  *all_agree = 1;
  return alone(true, atomverify::emulation::own_lane, __func__, caller);
}
#endif
#if HIP_VERSION_MAJOR >= 7
ATOMVERIFY_REDUCTIONS(ullong)
#endif

// The compiler's builtins. The cells under test are in global memory.
#define ATOMVERIFY_BUILTIN_ALONE(name, suffices, result) \
  ::atomverify::emulation::alone(suffices, result, "__builtin_amdgcn_" #name, {__FILE__, __LINE__})
#define __builtin_amdgcn_is_shared(...) ATOMVERIFY_BUILTIN_ALONE(is_shared, true, false)
#define __builtin_amdgcn_is_private(...) ATOMVERIFY_BUILTIN_ALONE(is_private, true, false)
#define __builtin_amdgcn_read_exec() ATOMVERIFY_BUILTIN_ALONE(read_exec, true, 1UL)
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
