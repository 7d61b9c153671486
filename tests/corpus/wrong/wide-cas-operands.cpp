// A 128-bit CAS takes the halves of the new value from the wrong operands.
// Seen in CCCL 8402.
#include "../halves.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<u128>([](u128* p, u128 expected, u128 desired) {
    return cas_pair(p, low(expected), high(expected), high(desired), low(desired));
  });
}
