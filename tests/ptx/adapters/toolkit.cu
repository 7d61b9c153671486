// libcu++ and cooperative groups, which are right.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <atomverify/adapter.hpp>
#include <cuda/atomic>

namespace cg = cooperative_groups;

template <class T>
__device__ auto ref(T* p) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(*p);
}

// Older toolkits have no atomic_ref on fewer than 32 bits.
#if __CUDACC_VER_MAJOR__ >= 13
using Narrow = atomverify::types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>;
#else
using Narrow = atomverify::types<>;
#endif
using Integers = atomverify::types<Narrow, int, unsigned, long long, unsigned long long>;

__device__ inline unsigned aggregated_increment(unsigned* p) {
  const cg::coalesced_group peers =
      cg::labeled_partition(cg::coalesced_threads(), reinterpret_cast<unsigned long long>(p) / 4);
  unsigned base = 0;
  if (peers.thread_rank() == 0) {
    base = atomicAdd(p, peers.size());
  }
  return peers.shfl(base, 0) + peers.thread_rank();
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<Integers>([](auto* p, auto v) { return ref(p).fetch_add(v); });
  ops.sub<Integers>([](auto* p, auto v) { return ref(p).fetch_sub(v); });
  ops.min<Integers>([](auto* p, auto v) { return ref(p).fetch_min(v); });
  ops.max<Integers>([](auto* p, auto v) { return ref(p).fetch_max(v); });
  ops.bit_and<Integers>([](auto* p, auto v) { return ref(p).fetch_and(v); });
  ops.bit_or<Integers>([](auto* p, auto v) { return ref(p).fetch_or(v); });
  ops.bit_xor<Integers>([](auto* p, auto v) { return ref(p).fetch_xor(v); });
  ops.exch<Integers>([](auto* p, auto v) { return ref(p).exchange(v); });
  ops.cas<Integers>([](auto* p, auto e, auto d) {
    const bool swapped = ref(p).compare_exchange_strong(e, d);
    return atomverify::cas_result{swapped, e};
  });
  ops.load<Integers>([](auto* p) { return ref(p).load(); });
  ops.store<Integers>([](auto* p, auto v) { ref(p).store(v); });

  ops.inc<unsigned>([](unsigned* p) { return aggregated_increment(p); });
  ops.add<__half, __nv_bfloat16>([](auto* p, auto v) { return atomicAdd(p, v); });
}
