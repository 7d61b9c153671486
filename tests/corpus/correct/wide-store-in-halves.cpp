// A 128-bit store updates one half after the other, under a lock that loads take too.
#include "../halves.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.store<u128>([](u128* p, u128 v) {
    const Locked locked;
    store(halves(p), low(v));
    store(halves(p) + 1, high(v));
  });
  ops.load<u128>([](u128* p) {
    const Locked locked;
    return join(load(halves(p)), load(halves(p) + 1));
  });
}
