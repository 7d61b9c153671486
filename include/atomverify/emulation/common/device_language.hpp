// What device code may use under both CUDA and HIP.
#pragma once

#include "atomverify/emulation/common/bit_intrinsics.hpp"
#include "atomverify/emulation/common/grid.hpp"
#include "atomverify/emulation/common/inline_assembly.hpp"
#include "atomverify/emulation/common/math_functions.hpp"
#include "atomverify/emulation/common/qualifiers.hpp"
#include "atomverify/emulation/common/runtime_api.hpp"
#include "atomverify/emulation/common/vector_types.hpp"
