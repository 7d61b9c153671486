// A lock loop waits for the vote of the lanes that entered it.
#include "../device_lock.hpp"
#include "../warp.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) {
    const Lanes lanes = active_lanes();
    unsigned old = 0;
    bool done = false;
    while (vote(lanes, done) != lanes) {
      done = done || try_locked_add(lock_of_address(p), p, v, old);
    }
    return old;
  });
}
