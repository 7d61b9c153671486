// A 128-bit CAS hands each half to its own operand.
#include "../halves.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.cas<u128>([](u128* p, u128 expected, u128 desired) {
    return cas_pair(p, low(expected), high(expected), low(desired), high(desired));
  });
}
