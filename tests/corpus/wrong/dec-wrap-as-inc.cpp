// Wrapping decrement tests and wraps by increment's rule.
// Seen in alpaka PR 2582.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.inc_wrap<unsigned>([](unsigned* p, unsigned limit) {
    return update(p, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
  });
  ops.dec_wrap<unsigned>([](unsigned* p, unsigned limit) {
    return update(p, [=](unsigned old) { return old >= limit ? 0 : old - 1; });
  });
}
