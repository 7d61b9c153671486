// CAS and add are both in hardware.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return fetch_add(p, v); });
  ops.cas<int>([](int* p, int expected, int desired) { return value_cas(p, expected, desired); });
}
