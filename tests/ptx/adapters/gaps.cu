// Right operations that the interpreter cannot follow, beside two that it can. The lock table is in
// lock_table.cu. If the environment has GAP_IN_SETUP, the set-up too needs what we lack.
#include <atomverify/adapter.hpp>
#include <cstdlib>

extern __constant__ int* locks;
void make_locks();

ATOMVERIFY_SETUP {
  make_locks();
  if (std::getenv("GAP_IN_SETUP") != nullptr) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
  }
}

static __device__ unsigned laps;

template <class Wait>
__device__ int under_lock(int* p, int v, Wait wait) {
  int* lock = &locks[reinterpret_cast<std::uintptr_t>(p) / 16 % 1000];
  while (atomicCAS(lock, 0, 1) != 0) {
    wait();
  }
  volatile int* cell = p;
  __threadfence();
  const int old = *cell;
  *cell = v;
  __threadfence();
  atomicExch(lock, 0);
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.exch<int>([](int* p, int v) { return under_lock(p, v, [] {}); });
  ops.add<int>([](int* p, int v) {
    for (const long long start = clock64(); clock64() - start < 50'000;) {
    }
    return atomicAdd(p, v);
  });
  ops.store<int>([](int* p, int v) { under_lock(p, v, [] { atomicAdd(&laps, 1); }); });
  ops.min<int>([](int* p, int v) { return atomicMin(p, __sinf(v) > 2 ? 0 : v); });
  // Only a retry reaches it.
  ops.max<int>([](int* p, int v) {
    for (int old = *p, seen; (seen = atomicCAS(p, old, max(old, v))) != old || (v = seen, false);
         old = seen) {
      asm volatile("pmevent 1;");
    }
    return v;
  });
  ops.sub<int>([](int* p, int v) {
    for (const long long start = clock64(); clock64() - start < 50'000;) {
      atomicAdd(&laps, 0);
    }
    return atomicSub(p, v);
  });
}
