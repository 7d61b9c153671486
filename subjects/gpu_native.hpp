// The functions that CUDA and HIP both have.
#pragma once

#include "native.hpp"

namespace subjects {

using GpuIntegers = atomverify::types<int, unsigned, u64>;

// Emulation reaches back to architectures that lack some of the 64-bit functions.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 320
using LogicTypes = atomverify::types<int, unsigned>;
#else
using LogicTypes = GpuIntegers;
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
using AddTypes = atomverify::types<GpuIntegers, float>;
#else
using AddTypes = atomverify::types<GpuIntegers, float, double>;
#endif

__device__ __forceinline__ void list_common_functions(atomverify::Operations& ops) {
  ops.add<AddTypes>([](auto* p, auto v) { return SCOPED(atomicAdd)(p, v); });
  ops.sub<int, unsigned>([](auto* p, auto v) { return SCOPED(atomicSub)(p, v); });
  ops.min<LogicTypes>([](auto* p, auto v) { return SCOPED(atomicMin)(p, v); });
  ops.max<LogicTypes>([](auto* p, auto v) { return SCOPED(atomicMax)(p, v); });
  ops.bit_and<LogicTypes>([](auto* p, auto v) { return SCOPED(atomicAnd)(p, v); });
  ops.bit_or<LogicTypes>([](auto* p, auto v) { return SCOPED(atomicOr)(p, v); });
  ops.bit_xor<LogicTypes>([](auto* p, auto v) { return SCOPED(atomicXor)(p, v); });
  ops.exch<GpuIntegers, float>([](auto* p, auto v) { return SCOPED(atomicExch)(p, v); });
  ops.cas<GpuIntegers>([](auto* p, auto e, auto d) { return SCOPED(atomicCAS)(p, e, d); });
}

}  // namespace subjects
