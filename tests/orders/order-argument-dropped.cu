// A lone acq_rel add, on which one path does not pass the order on. -D FIXED passes it.
#include <atomverify/adapter.hpp>

__device__ inline float add_one(float* p, float v, bool ordered = false) {
  if (!ordered) {
    return atomicAdd(p, v);
  }
  float old;
  asm volatile("atom.acq_rel.gpu.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(v) : "memory");
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
#ifdef FIXED
  ops.add<float>([](float* p, float v) { return add_one(p, v, true); }, atomverify::acq_rel);
#else
  ops.add<float>([](float* p, float v) { return add_one(p, v); }, atomverify::acq_rel);
#endif
}
