// HIP's own intrinsics, for a wavefront in which only lane 0 is active.
#pragma once

#include "atomverify/emulation/common/grid.hpp"
#include "atomverify/emulation/common/unmasked_warp.hpp"

inline constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

inline unsigned __lane_id() { return 0; }
inline unsigned long long __ballot(int predicate) { return predicate != 0; }
inline unsigned long long __ballot64(int predicate) { return predicate != 0; }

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
