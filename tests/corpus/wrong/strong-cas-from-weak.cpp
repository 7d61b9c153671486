// A strong CAS is one weak attempt, so it can fail on the expected value.
// Seen in Mbed OS PR 5596.
// A weak CAS never fails for no reason on x86-64, so there only an injected failure shows this.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<unsigned>([](unsigned* p, unsigned expected, unsigned desired) {
    return weak_cas(p, expected, desired);
  });
}
