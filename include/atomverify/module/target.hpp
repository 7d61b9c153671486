// What the adapter is being compiled for. Under emulation, emulation/cuda.hpp or hip.hpp has come
// first: it defines the vendor's macros and ATOMVERIFY_EMULATED, and the includes find stand-ins.
#pragma once

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define ATOMVERIFY_HIP 1
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define ATOMVERIFY_CUDA 1
#else
#define ATOMVERIFY_HOST 1
#endif

// ATOMVERIFY_FUNCTION marks a helper that operations call. ATOMVERIFY_INLINE marks the way from a
// kernel to an operation: the compiler must see through it to know that a result is unused, or an
// address uniform or shared.
#ifdef ATOMVERIFY_HOST
#define ATOMVERIFY_FUNCTION
#define ATOMVERIFY_INLINE inline
#else
#define ATOMVERIFY_FUNCTION __host__ __device__
#define ATOMVERIFY_INLINE __device__ __forceinline__
#endif

// The way from a call site to an operation, which a host compiler must see through as well.
#if defined(ATOMVERIFY_HOST) || defined(ATOMVERIFY_EMULATED)
#define ATOMVERIFY_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ATOMVERIFY_ALWAYS_INLINE ATOMVERIFY_INLINE
#endif
