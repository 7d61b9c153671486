// A CAS loop on floats ends when the bits are equal.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<double>([](double* p, double v) {
    double old = load(p);
    double assumed;
    do {
      assumed = old;
      old = value_cas(p, assumed, assumed + v);
    } while (bit_cast<std::uint64_t>(assumed) != bit_cast<std::uint64_t>(old));
    return old;
  });
}
