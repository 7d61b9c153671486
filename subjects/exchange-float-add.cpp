// Void float add by two exchanges: the total comes out right, but others can see the zero between.
// The pattern is known from FluidX3D.
#include <atomverify/adapter.hpp>

#include "native.hpp"

using namespace subjects;

ATOMVERIFY_ADAPTER(ops) {
  ops.add<float>([](float* p, float v) {
    do {
      v = native_exch(p, native_exch(p, 0.0F) + v);
    } while (v != 0.0F);
  });
  ops.exch<float>([](float* p, float v) { return native_exch(p, v); });
  ops.load<float>([](float* p) { return native_load(p); });
}
