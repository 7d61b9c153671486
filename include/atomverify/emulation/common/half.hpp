// IEEE binary16, which CUDA and HIP name alike.
#pragma once

#include "atomverify/emulation/common/float16.hpp"

ATOMVERIFY_FLOAT16_TYPE(__half, half, 10)
using half = __half;
using half2 = __half2;

#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
ATOMVERIFY_FLOAT16_OPERATORS(__half)
#endif
