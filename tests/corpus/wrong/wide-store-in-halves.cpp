// A 128-bit store updates one half after the other, and a load can fall between them.
// Seen in LLVM 192404.
// Stores exclude each other here, so that only a reader can see the fault.
#include "../halves.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.store<u128>([](u128* p, u128 v) {
    const Locked locked;
    store(halves(p), low(v));
    store(halves(p) + 1, high(v));
  });
  ops.load<u128>([](u128* p) { return join(load(halves(p)), load(halves(p) + 1)); });
}
