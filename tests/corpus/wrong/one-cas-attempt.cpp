// An increment makes one CAS attempt, with no loop.
// Seen in FEX PR 1139.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<unsigned>([](unsigned* p) {
    unsigned old = load(p);
    strong_cas(p, old, old + 1);
  });
}
