// A warp's leader adds for all, but the broadcast of its result uses another active mask.
// Seen in PIConGPU PR 4825.
// Whether lanes reconverge after the leader's branch is up to the compiler and the card. This
// models the case that they do not, by reading the mask inside the branch.
#include "../warp.hpp"

/// A shuffle from a lane outside the mask is undefined. Here a lane then keeps its own value.
__device__ inline unsigned broadcast(unsigned value, int leader) {
  const Lanes lanes = active_lanes();
  return includes(lanes, leader) ? shuffle(lanes, value, leader) : value;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<unsigned>([](unsigned* p) {
    const Lanes peers = lanes_sharing(p);
    const int leader = first_of(peers);
    unsigned base = 0;
    if (this_lane() == leader) {
      base = broadcast(atomicAdd(p, __popcll(peers)), leader);
    } else {
      base = broadcast(base, leader);
    }
    return base + rank_among(peers);
  });
}
