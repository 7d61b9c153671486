// An increment repeats its CAS until it succeeds.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<unsigned>([](unsigned* p) {
    unsigned old = load(p);
    while (!strong_cas(p, old, old + 1)) {
    }
  });
}
