// The kernels of CUDA and HIP.
#pragma once

#include "atomverify/gpu/listing.hpp"

namespace atomverify::detail {
namespace {

#include "atomverify/device/threads.h"

__global__ void describe_kernel(CatalogRow* catalog, unsigned* count) {
  *count = describe_entries(catalog);
}

struct KernelArguments {
  const AtomverifyThread* threads;
  const AtomverifyCall* calls;
  AtomverifyWord* memory;
  AtomverifyReply* replies;
  unsigned words_per_workgroup;
  AtomverifyStorm storm;
};

ATOMVERIFY_INLINE void run_thread(const KernelArguments& arguments, AtomverifyWord* words) {
  atomverify_run_thread(blockIdx.x * blockDim.x + threadIdx.x, arguments.storm, arguments.threads,
                        arguments.calls, reinterpret_cast<unsigned char*>(words),
                        arguments.replies);
}

constexpr unsigned workgroup_size = 256;

__global__ void __launch_bounds__(workgroup_size) global_kernel(KernelArguments arguments) {
  run_thread(arguments, arguments.memory);
}

__global__ void __launch_bounds__(workgroup_size) shared_kernel(KernelArguments arguments) {
  __shared__ __attribute__((aligned(16))) AtomverifyWord words[2 * ATOMVERIFY_SHARED_BLOCKS];
  AtomverifyWord* part = arguments.memory + std::size_t{blockIdx.x} * arguments.words_per_workgroup;
  for (unsigned i = threadIdx.x; i < arguments.words_per_workgroup; i += blockDim.x) {
    words[i] = part[i];
  }
  __syncthreads();
  run_thread(arguments, words);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < arguments.words_per_workgroup; i += blockDim.x) {
    part[i] = words[i];
  }
}

}  // namespace
}  // namespace atomverify::detail
