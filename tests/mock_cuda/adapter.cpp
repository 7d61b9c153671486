// Every form, and one entry that is wrong.
#include <atomverify/adapter.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<unsigned, unsigned long>([](auto* p, auto v) { return __atomic_fetch_add(p, v, 0); });
  ops.bit_xor<unsigned char>([](auto* p, auto v) { __atomic_fetch_xor(p, v, 0); });
  ops.cas<unsigned>([](auto* p, auto e, auto d) {
    return atomverify::cas_result{__atomic_compare_exchange_n(p, &e, d, false, 0, 0), e};
  });
  ops.sub<int>([](auto* p, auto v) { return __atomic_sub_fetch(p, v, 0); });
  ops.exch<__uint128_t>([](auto* p, auto v) { return __atomic_exchange_n(p, v, 0); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, int,
                             void*) {
  using namespace atomverify::detail;
  if (kernel == reinterpret_cast<const void*>(describe_kernel)) {
    return run_kernel(describe_kernel, grid, block, arguments);
  }
  const bool shared = kernel == reinterpret_cast<const void*>(shared_kernel);
  return run_kernel(shared ? shared_kernel : global_kernel, grid, block, arguments);
}
