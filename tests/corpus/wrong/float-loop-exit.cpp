// A CAS loop ends when two floats are equal, which NaN never is.
// Seen in cuDF PR 11420.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<double>([](double* p, double v) {
    double old = load(p);
    double assumed;
    do {
      assumed = old;
      old = value_cas(p, assumed, assumed + v);
    } while (assumed != old);
    return old;
  });
}
