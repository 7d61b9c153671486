// Float add by two exchanges returns what it swapped out, which may be another thread's zero.
// Seen in SimpleOpenCLSamples PR 125.
#include "../host.hpp"

static float exchange(float* p, float v) {
  float old;
  __atomic_exchange(p, &v, &old, __ATOMIC_RELAXED);
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<float>([](float* p, float v) {
    const float old = exchange(p, 0.0F);
    float displaced = exchange(p, old + v);
    while (displaced != 0.0F) {
      displaced = exchange(p, exchange(p, 0.0F) + displaced);
    }
    return old;
  });
}
