// IEEE binary16, which CUDA and HIP name alike.
#pragma once

#include "atomverify/emulation/common/float16.hpp"

struct __half_raw {
  unsigned short x;
};

struct __half : atomverify::emulation::Float16<10, __half_raw> {
  using Float16::Float16;
};

struct alignas(4) __half2 {
  __half x, y;

  __half2() = default;
  constexpr __half2(const __half& low, const __half& high) : x(low), y(high) {}
};

using half = __half;
using half2 = __half2;

ATOMVERIFY_FLOAT16_INTRINSICS(__half, half)

#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
ATOMVERIFY_FLOAT16_OPERATORS(__half)
#endif
