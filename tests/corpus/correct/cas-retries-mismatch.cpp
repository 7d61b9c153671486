// A strong CAS retries the weak one only while it fails on the expected value.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<int>([](int* p, int expected, int desired) {
    int seen;
    do {
      seen = expected;
    } while (!weak_cas(p, seen, desired) && seen == expected);
    return seen;
  });
}
