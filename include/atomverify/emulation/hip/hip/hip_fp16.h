// Stands in for HIP's half precision header.
#pragma once

#include "atomverify/emulation/common/half.hpp"
#include "atomverify/emulation/hip.hpp"

ATOMVERIFY_HIP_FLOAT16_ADDS(__half)
