// In PTX a fence before an access makes it seq_cst. The add has none.
#include <atomverify/adapter.hpp>

__device__ inline int add(int* p, int v) {
  asm volatile("atom.acq_rel.gpu.add.s32 %0, [%1], %0;" : "+r"(v) : "l"(p) : "memory");
  return v;
}

__device__ inline int load(int* p) {
  int v;
  asm volatile("fence.sc.gpu; ld.acquire.gpu.s32 %0, [%1];" : "=r"(v) : "l"(p) : "memory");
  return v;
}

__device__ inline void store(int* p, int v) {
  asm volatile("fence.sc.gpu; st.relaxed.gpu.s32 [%0], %1;" : : "l"(p), "r"(v) : "memory");
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return add(p, v); }, atomverify::seq_cst);
  ops.load<int>([](int* p) { return load(p); }, atomverify::seq_cst);
  ops.store<int>([](int* p, int v) { store(p, v); }, atomverify::seq_cst);
}
