// A float add that must return the old value uses a CAS loop.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.add<float>([](float* p, float v) { return update(p, [v](float old) { return old + v; }); });
}
