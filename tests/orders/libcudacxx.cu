// libcu++ with every order. It is right.
#include <atomverify/adapter.hpp>
#include <cuda/atomic>

template <class T>
__device__ auto ref(T* p) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(*p);
}

template <class Order>
__device__ constexpr cuda::memory_order on_gpu(Order) {
  return static_cast<cuda::memory_order>(static_cast<int>(Order::value));
}

ATOMVERIFY_ADAPTER(ops) {
  using atomverify::every_order;
  ops.load<int, double>([](auto* p, auto o) { return ref(p).load(on_gpu(o)); }, every_order);
  ops.store<int, double>([](auto* p, auto v, auto o) { ref(p).store(v, on_gpu(o)); }, every_order);
  ops.add<int, double>([](auto* p, auto v, auto o) { return ref(p).fetch_add(v, on_gpu(o)); },
                       every_order);
  ops.max<int>([](auto* p, auto v, auto o) { return ref(p).fetch_max(v, on_gpu(o)); }, every_order);
  ops.cas<int>(
      [](auto* p, auto e, auto d, auto o) {
        const bool swapped = ref(p).compare_exchange_strong(e, d, on_gpu(o));
        return atomverify::cas_result{swapped, e};
      },
      every_order);
  ops.fence([](auto o) { cuda::atomic_thread_fence(on_gpu(o), cuda::thread_scope_device); }, every_order);
}
