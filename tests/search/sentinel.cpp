// One value of the cell stands for "locked", so a call on that value waits for ever.
#include "rare.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.bit_xor<unsigned>([](unsigned* p, unsigned v) {
    constexpr unsigned locked = 0xB10C4ED5;
    std::atomic_ref cell(*p);
    if (!faulty) {
      return cell.fetch_xor(v);
    }
    unsigned old = locked;
    while (old == locked) {
      old = cell.exchange(locked);
    }
    cell = old ^ v;
    return old;
  });
}
