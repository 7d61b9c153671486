// A strong CAS repeats the weak one until it swaps or finds another value.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<unsigned>([](unsigned* p, unsigned expected, unsigned desired) {
    for (unsigned seen = expected; seen == expected;) {
      if (weak_cas(p, seen, desired)) {
        return true;
      }
    }
    return false;
  });
}
