// Turns an adapter into a module for the PTX interpreter, which starts its lanes in two device
// functions. With no kernel, no controls and little of the standard library, nvcc has little to do
// but the user's own code.
#pragma once

#include "atomverify/device/plain_bytes.hpp"
#include "atomverify/gpu/listing.hpp"

static_assert(__CUDACC_VER_MAJOR__ >= 12, "atomverify: --backend ptx needs nvcc 12 or later");

namespace atomverify::detail {

template <class T>
ATOMVERIFY_INLINE std::uint64_t access_as(const InterpretedCall& call) {
  auto* cell = static_cast<volatile T*>(call.cell);
  if (call.operation == Operation::load) {
    return *cell;
  }
  *cell = static_cast<T>(call.operands.a);
  return 0;
}

/// In PTX a volatile access is a relaxed one, and a fence before it makes it seq_cst.
ATOMVERIFY_INLINE std::uint64_t stand_by(const InterpretedCall& call) {
  if (call.order == MemoryOrder::seq_cst) {
    __threadfence_system();
  }
  switch (call.operation == Operation::fence ? 0 : call.size) {
    case 1: return access_as<std::uint8_t>(call);
    case 2: return access_as<std::uint16_t>(call);
    case 4: return access_as<std::uint32_t>(call);
    case 8: return access_as<std::uint64_t>(call);
    default: return 0;
  }
}

extern "C" __device__ AtomverifyResult atomverify_call(InterpretedCall call) {
  auto* cell = static_cast<unsigned char*>(call.cell);
  if (ATOMVERIFY_DEVICE_CALL_SITES && call.site >= CallSite::repeated) {
    Listing listing{nullptr, call.entry, cell, call.operands, {}, 0};
    listing.task = Task::call_at_site;
    listing.site = call.site;
    run_adapter(listing);
    return {listing.reply.value, listing.reply.swapped ? 1U : 0U};
  }
  if (call.performer == atomverify_by_subject) {
    return atomverify_perform(call.entry, cell, call.operands.a, call.operands.b);
  }
  if (call.performer == atomverify_by_subject_unused) {
    atomverify_perform(call.entry, cell, call.operands.a, call.operands.b);
    return {};
  }
  return {stand_by(call), 0};
}

extern "C" __device__ CallBytes atomverify_call_by_bytes(InterpretedCallByBytes call) {
  if (call.performer == atomverify_by_bystander) {
    write_bytes(static_cast<unsigned char*>(call.cell), call.bytes.a, call.size);
  } else {
    perform_by_bytes(Task::call_by_bytes, call.entry, call.cell, &call.bytes);
  }
  return call.bytes;
}

extern "C" __device__ void atomverify_apply_meaning(unsigned entry, CallBytes* bytes) {
  perform_by_bytes(Task::apply_meaning, entry, nullptr, bytes);
}

extern "C" __device__ void atomverify_describe(CatalogRow* catalog, unsigned* count) {
  *count = describe_entries(catalog);
}

// nvcc drops a function that nothing calls, unless its address is taken.
__device__ auto* kept_call = atomverify_call;
__device__ auto* kept_call_by_bytes = atomverify_call_by_bytes;
__device__ auto* kept_apply_meaning = atomverify_apply_meaning;
__device__ auto* kept_describe = atomverify_describe;

}  // namespace atomverify::detail

#define ATOMVERIFY_EXPORT_MODULE(adapter)                                                 \
  extern "C" [[gnu::visibility("default")]] ::atomverify::detail::InterpretedModule       \
  atomverify_interpreted_module() {                                                       \
    return {__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, ::atomverify::detail::setup_hook, \
            ATOMVERIFY_DEVICE_CALL_SITES != 0};                                           \
  }
