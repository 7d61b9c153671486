// CAS takes a lock, which add in hardware knows nothing of.
// Seen in alpaka 399.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return fetch_add(p, v); });
  ops.cas<int>([](int* p, int expected, int desired) { return locked_cas(p, expected, desired); });
}
