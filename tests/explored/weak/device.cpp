// Locks of device code. Those on signed types order nothing between blocks.
#include <atomverify/adapter.hpp>
#include <cstdint>

template <class T, class Take, class Give>
void list_locked(atomverify::Operations& ops, Take take, Give give) {
  static int taken;
  ops.add<T>([=](T* p, T v) {
    while (take(&taken) != 0) {
    }
    const T old = *p;
    *p = static_cast<T>(old + v);
    give(&taken);
    return old;
  });
}

template <class T, class Fence>
void list_fenced(atomverify::Operations& ops, Fence fence) {
  const auto take = [=](int* lock) {
    const int was = atomicCAS(lock, 0, 1);
    fence();
    return was;
  };
  list_locked<T>(ops, take, [=](int* lock) {
    fence();
    atomicExch(lock, 0);
  });
}

#ifdef __HIPCC__
template <class T, int giving, int scope>
void list_ordered(atomverify::Operations& ops) {
  list_locked<T>(
      ops, [](int* lock) { return __hip_atomic_exchange(lock, 1, __ATOMIC_ACQUIRE, scope); },
      [](int* lock) { __hip_atomic_store(lock, 0, giving, scope); });
}
#endif

ATOMVERIFY_ADAPTER(ops) {
  list_fenced<std::int8_t>(ops, [] {});
  list_fenced<std::int16_t>(ops, [] { __threadfence_block(); });
  list_fenced<std::uint8_t>(ops, [] { __threadfence(); });
#ifdef __HIPCC__
  list_fenced<std::int32_t>(ops, [] { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); });
  list_fenced<std::uint16_t>(ops, [] { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"); });
  list_ordered<std::int64_t, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP>(ops);
  list_ordered<std::uint32_t, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT>(ops);
#else
  list_fenced<std::int32_t>(ops, [] { asm volatile("membar.cta;" ::: "memory"); });
  list_fenced<std::uint16_t>(ops, [] { asm volatile("fence.acq_rel.sys;" ::: "memory"); });
  list_fenced<std::int64_t>(ops, [] { asm volatile("" ::: "memory"); });
#endif
}
