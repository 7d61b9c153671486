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

#include "atomverify/device/lanes.h"

__global__ void describe_kernel(CatalogRow* catalog, unsigned* count) {
  Listing listing{catalog, 0, nullptr, {}, {}, 0};
  run_adapter(listing);
  *count = listing.next;
}

struct KernelArguments {
  const AtomverifyLane* lanes;
  const AtomverifyCall* calls;
  AtomverifyWord* memory;
  AtomverifyReply* replies;
  unsigned words_per_group;
  unsigned storm_lanes;
  unsigned calls_per_lane;
  unsigned uniform;
  unsigned spread;
};

ATOMVERIFY_INLINE void run_lane(const KernelArguments& arguments, AtomverifyWord* words) {
  const unsigned lane = blockIdx.x * blockDim.x + threadIdx.x;
  auto* memory = reinterpret_cast<unsigned char*>(words);
  if (arguments.calls_per_lane == 0) {
    atomverify_race_lane(arguments.lanes[lane], arguments.calls, memory, arguments.replies);
  } else if (lane < arguments.storm_lanes) {
    atomverify_storm_lane(lane, arguments.calls_per_lane, arguments.uniform, arguments.spread,
                          arguments.calls, memory, arguments.replies);
  }
}

constexpr unsigned group_size = 256;

__global__ void __launch_bounds__(group_size) global_kernel(KernelArguments arguments) {
  run_lane(arguments, arguments.memory);
}

__global__ void __launch_bounds__(group_size) shared_kernel(KernelArguments arguments) {
  __shared__ __attribute__((aligned(16))) AtomverifyWord words[2 * ATOMVERIFY_SHARED_BLOCKS];
  AtomverifyWord* part = arguments.memory + std::size_t{blockIdx.x} * arguments.words_per_group;
  for (unsigned i = threadIdx.x; i < arguments.words_per_group; i += blockDim.x) {
    words[i] = part[i];
  }
  __syncthreads();
  run_lane(arguments, words);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < arguments.words_per_group; i += blockDim.x) {
    part[i] = words[i];
  }
}

}  // namespace
}  // namespace atomverify::detail
