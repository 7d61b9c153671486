// CUDA's own atomic functions.
#include <atomverify/adapter.hpp>

#include "gpu_native.hpp"

ATOMVERIFY_ADAPTER(ops) {
  subjects::list_common_functions(ops);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 320
  ops.min<long long>([](auto* p, auto v) { return SCOPED(atomicMin)(p, v); });
  ops.max<long long>([](auto* p, auto v) { return SCOPED(atomicMax)(p, v); });
#endif
  ops.inc_wrap<unsigned>([](auto* p, auto limit) { return SCOPED(atomicInc)(p, limit); });
  ops.dec_wrap<unsigned>([](auto* p, auto limit) { return SCOPED(atomicDec)(p, limit); });
#if !defined(ATOMVERIFY_SYSTEM_SCOPE) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
  ops.cas<unsigned short>([](auto* p, auto e, auto d) { return atomicCAS(p, e, d); });
#endif
}
