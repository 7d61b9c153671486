// Wrapping decrement has its own rule: from zero, or from above the limit, to the limit.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.inc_wrap<unsigned>([](unsigned* p, unsigned limit) {
    return update(p, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
  });
  ops.dec_wrap<unsigned>([](unsigned* p, unsigned limit) {
    return update(p, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
  });
}
