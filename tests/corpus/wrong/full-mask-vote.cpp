// A lock loop waits for the vote of the whole warp, though only some lanes took the branch.
// Seen in Kokkos 1612.
#include "../device_lock.hpp"
#include "../warp.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    const Lanes lanes = whole_warp();
    unsigned old = 0;
    bool done = false;
    while (vote(lanes, done) != lanes) {
      done = done || try_locked_add(lock_of_address(p), p, v, old);
    }
    return old;
  });
}
