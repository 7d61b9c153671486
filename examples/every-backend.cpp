// One adapter for the CPU, CUDA and HIP: a float maximum on top of each platform's CAS.
//   verify --adapter examples/every-backend.cpp --backend all
#include <atomverify/adapter.hpp>

template <class Word>
ATOMVERIFY_FUNCTION Word cas(Word* p, Word expected, Word desired) {
#ifdef ATOMVERIFY_HOST
  return __sync_val_compare_and_swap(p, expected, desired);
#else
  return atomicCAS(p, expected, desired);
#endif
}

template <class Float>
ATOMVERIFY_FUNCTION Float fetch_max(Float* p, Float v) {
  unsigned desired = 0;
  __builtin_memcpy(&desired, &v, sizeof(v));
  for (unsigned assumed = 0;;) {
    Float old = 0;
    __builtin_memcpy(&old, &assumed, sizeof(old));
    const unsigned seen = cas(reinterpret_cast<unsigned*>(p), assumed, v > old ? desired : assumed);
    if (seen == assumed) {
      return old;
    }
    assumed = seen;
  }
}

ATOMVERIFY_ADAPTER(ops) {
  ops.max<float>([](auto* p, auto v) { return fetch_max(p, v); });
  ops.cas<unsigned>([](auto* p, auto e, auto d) { return cas(p, e, d); });
}
