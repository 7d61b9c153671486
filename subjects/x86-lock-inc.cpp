// Void increment by inline `lock inc`, with and without a write prefetch, beside a builtin add.
// The pattern is known from Kokkos.
#include <atomverify/adapter.hpp>

#include "x86_increment.hpp"

using Signed = atomverify::types<std::int8_t, std::int16_t, std::int32_t, std::int64_t>;

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<Signed>([](auto* p) { subjects::lock_inc(p); });
  ops.inc<Signed>([](auto* p) { subjects::prefetch_and_lock_inc(p); });
  ops.add<Signed>([](auto* p, auto v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
}
