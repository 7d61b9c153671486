// The 64-bit CAS takes a lock, while the 32-bit one is in hardware.
// Seen in Open MPI PR 1743.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<std::uint32_t>([](auto* p, auto e, auto d) { return value_cas(p, e, d) == e; });
  ops.cas<std::uint64_t>([](auto* p, auto e, auto d) { return locked_cas(p, e, d) == e; });
}
