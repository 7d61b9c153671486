// Execution and memory spaces, on a host where every thread is a block of its own.
#pragma once

// HIP lets a __host__ and a __device__ function share a signature. clang's enable_if keeps the two
// apart and prefers the second, but may not stand on a lambda, so the user must ask for it.
#if !defined(ATOMVERIFY_DEVICE_OVERLOADS)
#define __device__
#elif defined(__clang__)
#define __device__ __attribute__((enable_if(true, "")))
#pragma clang diagnostic ignored "-Wgcc-compat"
#pragma clang diagnostic ignored "-Wignored-attributes"
#else
#error "atomverify: ATOMVERIFY_DEVICE_OVERLOADS needs --compiler clang++"
#endif

#define __host__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __shared__ thread_local
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
// Empty, because libstdc++ writes __attribute__((__noinline__)).
#define __noinline__

// Device code is full of pragmas for the device compiler.
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
