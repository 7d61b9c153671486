// Makes a host compiler look like nvcc's device pass for sm_<ATOMVERIFY_EMULATED_SM>. It is
// included ahead of every source, as nvcc includes its runtime. See docs/emulation.md.
#pragma once

#if !defined(ATOMVERIFY_EMULATED_SM) || ATOMVERIFY_EMULATED_SM < 30
#error "atomverify: ATOMVERIFY_EMULATED_SM must be a compute capability from 30 up"
#endif

#include "atomverify/emulation/common/system_headers.hpp"

#define ATOMVERIFY_EMULATED 1
#define ATOMVERIFY_ASSEMBLY_NAME "PTX"

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// One number, not a product, since headers paste and print it.
#define ATOMVERIFY_APPEND_ZERO(number) number##0
#define ATOMVERIFY_TIMES_TEN(number) ATOMVERIFY_APPEND_ZERO(number)
#define __CUDA_ARCH__ ATOMVERIFY_TIMES_TEN(ATOMVERIFY_EMULATED_SM)

// Headers test the version and the architecture together, so claim a toolkit that has this one.
#ifndef __CUDACC_VER_MAJOR__
#if __CUDA_ARCH__ < 350
#define __CUDACC_VER_MAJOR__ 10
#define __CUDACC_VER_MINOR__ 2
#elif __CUDA_ARCH__ < 500
#define __CUDACC_VER_MAJOR__ 11
#define __CUDACC_VER_MINOR__ 8
#elif __CUDA_ARCH__ < 750
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#else
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#endif
#endif
#ifndef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MINOR__ 0
#endif
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)

#include "atomverify/emulation/common/device_language.hpp"
#include "atomverify/emulation/cuda_atomics.hpp"
#include "atomverify/emulation/cuda_intrinsics.hpp"
#include "atomverify/emulation/cuda_packed_integers.hpp"

ATOMVERIFY_RUNTIME_API(cuda)
