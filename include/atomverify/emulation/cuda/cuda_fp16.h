// Stands in for CUDA's half precision header.
#pragma once

#include "atomverify/emulation/common/half.hpp"
#include "atomverify/emulation/cuda.hpp"

using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

// Native from sm_60; recent toolkits supply it for every architecture that they know.
#if __CUDA_ARCH__ >= 600 || __CUDACC_VER_MAJOR__ >= 12
ATOMVERIFY_FLOAT16_ATOMIC_ADD(atomicAdd, __half2, __hadd2)
#endif
#if __CUDA_ARCH__ >= 700
ATOMVERIFY_FLOAT16_ATOMIC_ADD(atomicAdd, __half, __hadd)
#endif
