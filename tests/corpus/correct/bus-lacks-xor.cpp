// The bus to managed memory lacks xor, so xor is built from the CAS that it has.
#include "../narrow_bus.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned>([](unsigned* p, unsigned v) { return bus_add(p, v); });
  ops.bit_xor<unsigned>([](unsigned* p, unsigned v) {
    unsigned old = *static_cast<volatile unsigned*>(p);
    unsigned assumed;
    do {
      assumed = old;
      old = bus_cas(p, assumed, assumed ^ v);
    } while (old != assumed);
    return old;
  });
}
