// Stands in for HIP's bfloat16 header.
#pragma once

#include "atomverify/emulation/common/float16.hpp"

namespace atomverify::emulation {

struct RawBfloat16 {
  unsigned short x;
};

}  // namespace atomverify::emulation

struct hip_bfloat16 : atomverify::emulation::Float16<7, atomverify::emulation::RawBfloat16> {
  using Float16::Float16;
};

ATOMVERIFY_FLOAT16_OPERATORS(hip_bfloat16)
