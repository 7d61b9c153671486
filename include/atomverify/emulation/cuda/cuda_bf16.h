// Stands in for CUDA's bfloat16 header.
#pragma once

#include "cuda_fp16.h"

ATOMVERIFY_FLOAT16_TYPE(__nv_bfloat16, bfloat16, 7)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
ATOMVERIFY_FLOAT16_OPERATORS(__nv_bfloat16)
#endif

// Recent toolkits supply these below sm_80 too.
#if __CUDA_ARCH__ >= 800 || __CUDACC_VER_MAJOR__ >= 12
ATOMVERIFY_FLOAT16_ATOMIC_ADD(atomicAdd, __nv_bfloat162, __hadd2)
#if __CUDA_ARCH__ >= 700
ATOMVERIFY_FLOAT16_ATOMIC_ADD(atomicAdd, __nv_bfloat16, __hadd)
#endif
#endif
