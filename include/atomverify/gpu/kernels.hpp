// The kernels of CUDA and HIP.
#pragma once

#include "atomverify/gpu/listing.hpp"

static ATOMVERIFY_INLINE void atomverify_adapter(
    atomverify::detail::BasicOperations<atomverify::detail::Listing>&);

namespace atomverify::detail {
namespace {

ATOMVERIFY_INLINE void run_adapter(Listing& listing) {
  BasicOperations<Listing> operations(listing);
  atomverify_adapter(operations);
}

ATOMVERIFY_INLINE AtomverifyResult atomverify_perform(unsigned entry, unsigned char* cell, Bits a,
                                                      Bits b) {
  Listing listing{nullptr, entry, cell, {a, b}, {}, 0};
  run_adapter(listing);
  return {listing.reply.value, listing.reply.swapped ? 1U : 0U};
}

#include "atomverify/device/threads.h"

__global__ void describe_kernel(CatalogRow* catalog, unsigned* count) {
  Listing listing{catalog, 0, nullptr, {}, {}, 0};
  run_adapter(listing);
  *count = listing.next;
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
