// A warp's leader adds for all, and the broadcast uses the mask that elected it.
#include "../warp.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.inc<unsigned>([](unsigned* p) {
    const Lanes peers = lanes_sharing(p);
    const int leader = first_of(peers);
    unsigned base = 0;
    if (this_lane() == leader) {
      base = atomicAdd(p, __popcll(peers));
    }
    return shuffle(peers, base, leader) + rank_among(peers);
  });
}
