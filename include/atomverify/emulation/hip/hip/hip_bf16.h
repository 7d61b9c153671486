// Stands in for the header of __hip_bfloat16, which is not the older hip_bfloat16.
#pragma once

#include "atomverify/emulation/common/float16.hpp"
#include "atomverify/emulation/hip.hpp"

#if HIP_VERSION < 50700000
#error "atomverify: hip_bf16.h came with HIP 5.7; name your release, as in -D HIP_VERSION_MAJOR=7"
#endif

ATOMVERIFY_FLOAT16_TYPE(__hip_bfloat16, bfloat16, 7)
ATOMVERIFY_FLOAT16_OPERATORS(__hip_bfloat16)
ATOMVERIFY_HIP_FLOAT16_ADDS(__hip_bfloat16)
