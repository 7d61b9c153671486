// HIP's own atomic functions.
#include <atomverify/adapter.hpp>

#include "gpu_native.hpp"

ATOMVERIFY_ADAPTER(ops) {
  subjects::list_common_functions(ops);
#ifndef ATOMVERIFY_SYSTEM_SCOPE
  ops.inc_wrap<unsigned>([](auto* p, auto limit) { return atomicInc(p, limit); });
  ops.dec_wrap<unsigned>([](auto* p, auto limit) { return atomicDec(p, limit); });
#endif
}
