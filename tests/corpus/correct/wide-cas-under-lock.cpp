// Both widths of CAS take the same lock.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<std::uint32_t>([](auto* p, auto e, auto d) { return locked_cas(p, e, d) == e; });
  ops.cas<std::uint64_t>([](auto* p, auto e, auto d) { return locked_cas(p, e, d) == e; });
}
