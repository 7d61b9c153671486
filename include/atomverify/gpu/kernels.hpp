// The kernels of CUDA and HIP.
#pragma once

#include "atomverify/device/byte_controls.hpp"
#include "atomverify/device/tally.h"
#include "atomverify/gpu/listing.hpp"

namespace atomverify::detail {
namespace {

ATOMVERIFY_OUTLINE void apply_meaning_of(unsigned entry, CallBytes* bytes) {
  perform_by_bytes(Task::apply_meaning, entry, nullptr, bytes);
}

/// Returns how many records follow the first, of the call and of its reply.
ATOMVERIFY_OUTLINE unsigned atomverify_call_by_bytes(const AtomverifyCall* records,
                                                     unsigned char* cell,
                                                     AtomverifyReply* replies) {
  const AtomverifyCall call = records[0];
  const auto size = static_cast<unsigned>(call.a);
  const unsigned words = (size + 7) / 8;
  CallBytes bytes{};
  for (unsigned i = 0; i < words; ++i) {
    to_bytes(bytes.a + 8 * i, records[1 + i].a);
    to_bytes(bytes.b + 8 * i, records[1 + i].b);
  }
  const auto apply = [=](CallBytes& on) { apply_meaning_of(call.entry, &on); };
  if (call.performer <= atomverify_by_subject_unused) {
    perform_by_bytes(Task::call_by_bytes, call.entry, cell, &bytes);
  } else if (call.performer == atomverify_by_meaning) {
    read_bytes(bytes.value, cell, size);
    apply(bytes);
  } else {
    const auto around = static_cast<unsigned>(call.b);
    control_by_bytes(call, {cell, size, around / 256, around % 256}, bytes, apply);
  }
  replies[0] = {0, bytes.succeeded ? 1U : 0U};
  for (unsigned i = 0; i < words; ++i) {
    replies[1 + i] = {from_bytes<AtomverifyWord>(bytes.value + 8 * i), 0};
  }
  return words;
}

#include "atomverify/device/threads.h"

__global__ void describe_kernel(CatalogRow* catalog, unsigned* count) {
  *count = describe_entries(catalog);
}

struct TallyArguments {
  const AtomverifyTally* tallies;
  std::size_t how_many;
  const AtomverifyInstance* instances;
  const AtomverifyWord* memory;
  const AtomverifyWord* replies;
  AtomverifyWord* counts;
};

__global__ void tally_kernel(TallyArguments arguments) {
  if (const unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < arguments.how_many) {
    atomverify_count(arguments.tallies + index, arguments.instances, arguments.memory,
                     arguments.replies, arguments.counts);
  }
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
  __shared__ __attribute__((aligned(64))) AtomverifyWord words[2 * ATOMVERIFY_SHARED_BLOCKS];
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
