// The bus to managed memory lacks xor, and drops it.
// Seen in ROCm 2481.
// That is a property of hardware, which narrow_bus.hpp models.
#include "../narrow_bus.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) { return bus_add(p, v); });
  ops.bit_xor<unsigned>([](unsigned* p, unsigned v) { return bus_xor(p, v); });
}
