// The qualifiers and types that CUDA and HIP add to C++. The user's own -D of a qualifier stands.
#pragma once

#include "atomverify/emulation/common/system_headers.hpp"

// HIP lets a __host__ and a __device__ function share a signature. clang's enable_if keeps the two
// apart and prefers the second, but may not stand on a lambda, so the user must ask for it.
#if defined(__device__)
#elif !defined(ATOMVERIFY_DEVICE_OVERLOADS)
#define __device__
#elif defined(__clang__)
#define __device__ __attribute__((enable_if(true, "")))
#pragma clang diagnostic ignored "-Wgcc-compat"
#pragma clang diagnostic ignored "-Wignored-attributes"
#else
#error "atomverify: ATOMVERIFY_DEVICE_OVERLOADS needs --compiler clang++"
#endif

#ifndef __host__
#define __host__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __grid_constant__
#define __grid_constant__
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#ifndef __forceinline__
#define __forceinline__ inline
#endif
// Empty, because libstdc++ writes __attribute__((__noinline__)).
#ifndef __noinline__
#define __noinline__
#endif

// Device code is full of pragmas for the device compiler.
#pragma GCC diagnostic ignored "-Wunknown-pragmas"

// char1 to double4 with CUDA's alignments, and their make_ functions.
#define ATOMVERIFY_VECTORS(name, T)                                             \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

ATOMVERIFY_VECTORS(char, signed char)
ATOMVERIFY_VECTORS(uchar, unsigned char)
ATOMVERIFY_VECTORS(short, short)
ATOMVERIFY_VECTORS(ushort, unsigned short)
ATOMVERIFY_VECTORS(int, int)
ATOMVERIFY_VECTORS(uint, unsigned)
ATOMVERIFY_VECTORS(long, long)
ATOMVERIFY_VECTORS(ulong, unsigned long)
ATOMVERIFY_VECTORS(longlong, long long)
ATOMVERIFY_VECTORS(ulonglong, unsigned long long)
ATOMVERIFY_VECTORS(float, float)
ATOMVERIFY_VECTORS(double, double)
#undef ATOMVERIFY_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
