// The same increment, but the 8-bit add goes through a lock that the hardware knows nothing of.
// The pattern is known from Kokkos 3.
#include <atomverify/adapter.hpp>
#include <mutex>

#include "common.hpp"
#include "x86_increment.hpp"

using namespace subjects;

std::mutex small_types_mutex;

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<std::int8_t, std::int32_t>([](auto* p) { lock_inc(p); });
  ops.add<std::int32_t>([](auto* p, auto v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); });
  ops.add<std::int8_t>([](auto* p, auto v) {
    const std::scoped_lock lock(small_types_mutex);
    return update_plainly(p, v, sum);
  });
}
