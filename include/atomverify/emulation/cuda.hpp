// Makes a host compiler look like nvcc's device pass for sm_<ATOMVERIFY_EMULATED_SM>. It is
// included ahead of every source, as nvcc includes its runtime. See docs/emulation.md.
#pragma once

#if !defined(ATOMVERIFY_EMULATED_SM) || ATOMVERIFY_EMULATED_SM < 30
#error "atomverify: ATOMVERIFY_EMULATED_SM must be a compute capability from 30 up"
#endif

#include "atomverify/emulation/common/system_headers.hpp"

#define ATOMVERIFY_EMULATED 1
#define ATOMVERIFY_ASSEMBLY_NAME "PTX"
#define ATOMVERIFY_WARP_SIZE 32

// The user's own definition of any macro below stands, and those that derive from it follow.
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#endif
#ifndef __CUDACC_RELAXED_CONSTEXPR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#endif

// One number, not a product, since headers paste and print it.
#define ATOMVERIFY_APPEND_ZERO(number) number##0
#define ATOMVERIFY_TIMES_TEN(number) ATOMVERIFY_APPEND_ZERO(number)
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ ATOMVERIFY_TIMES_TEN(ATOMVERIFY_EMULATED_SM)
#endif

// Headers test the version and the architecture together, so claim a toolkit that has this one.
#if defined(__CUDACC_VER_MAJOR__)
#define ATOMVERIFY_DEFAULT_MINOR 0
#elif defined(CUDART_VERSION)
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define ATOMVERIFY_DEFAULT_MINOR (CUDART_VERSION % 1000 / 10)
#elif defined(CUDA_VERSION)
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define ATOMVERIFY_DEFAULT_MINOR (CUDA_VERSION % 1000 / 10)
#elif __CUDA_ARCH__ < 350
#define __CUDACC_VER_MAJOR__ 10
#define ATOMVERIFY_DEFAULT_MINOR 2
#elif __CUDA_ARCH__ < 500
#define __CUDACC_VER_MAJOR__ 11
#define ATOMVERIFY_DEFAULT_MINOR 8
#elif __CUDA_ARCH__ < 750
#define __CUDACC_VER_MAJOR__ 12
#define ATOMVERIFY_DEFAULT_MINOR 9
#else
#define __CUDACC_VER_MAJOR__ 13
#define ATOMVERIFY_DEFAULT_MINOR 0
#endif
#ifndef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MINOR__ ATOMVERIFY_DEFAULT_MINOR
#endif
#ifndef __CUDACC_VER_BUILD__
#define __CUDACC_VER_BUILD__ 0
#endif
#ifndef CUDART_VERSION
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif

#include "atomverify/emulation/common/inline_assembly.hpp"
#include "atomverify/emulation/common/runtime_api.hpp"
#include "atomverify/emulation/cuda_atomics.hpp"
#include "atomverify/emulation/cuda_intrinsics.hpp"

ATOMVERIFY_RUNTIME_API(cuda)
