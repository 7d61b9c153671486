// A strong CAS retries every failure of the weak one, a real mismatch too.
// Seen in SPIRV-Cross PR 932.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<int>([](int* p, int expected, int desired) {
    int seen;
    do {
      seen = expected;
    } while (!weak_cas(p, seen, desired));
    return seen;
  });
}
