// The functions that CUDA and HIP both have.
#pragma once

#include "native.hpp"

namespace subjects {

using GpuIntegers = atomverify::types<int, unsigned, u64>;

__device__ __forceinline__ void list_common_functions(atomverify::Operations& ops) {
  ops.add<GpuIntegers, float, double>([](auto* p, auto v) { return SCOPED(atomicAdd)(p, v); });
  ops.sub<int, unsigned>([](auto* p, auto v) { return SCOPED(atomicSub)(p, v); });
  ops.min<GpuIntegers>([](auto* p, auto v) { return SCOPED(atomicMin)(p, v); });
  ops.max<GpuIntegers>([](auto* p, auto v) { return SCOPED(atomicMax)(p, v); });
  ops.bit_and<GpuIntegers>([](auto* p, auto v) { return SCOPED(atomicAnd)(p, v); });
  ops.bit_or<GpuIntegers>([](auto* p, auto v) { return SCOPED(atomicOr)(p, v); });
  ops.bit_xor<GpuIntegers>([](auto* p, auto v) { return SCOPED(atomicXor)(p, v); });
  ops.exch<GpuIntegers, float>([](auto* p, auto v) { return SCOPED(atomicExch)(p, v); });
  ops.cas<GpuIntegers>([](auto* p, auto e, auto d) { return SCOPED(atomicCAS)(p, e, d); });
}

}  // namespace subjects
