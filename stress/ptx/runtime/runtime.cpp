// Stands in for libcudart 12 and 13, as far as a library's set-up needs it: one device, memory,
// symbols and launches. Every call has finished when it returns, so streams and events are only
// handles. A function that is missing here is reported by name when it is called (device.cpp).
//
// It is built without the toolkit's headers, so the types below only have the layout of CUDA's.

#include <cstring>
#include <map>
#include <utility>

#include "ptx/runtime/services.hpp"

namespace atomverify::ptx {
namespace {

struct Registered {
  std::size_t binary;
  const char* name;
};

struct Configuration {
  Dimensions blocks;
  Dimensions threads;
  std::size_t shared;
  void* stream;
};

struct Runtime {
  Services* services = nullptr;
  /// A binary's handle points to its number.
  std::deque<std::size_t> binaries;
  /// By the address of their counterparts on the host.
  std::map<const void*, Registered> kernels, variables;
  std::map<void**, Registered> managed;
  std::vector<Configuration> configurations;
  CudaError last = CudaError::success;
  /// After a kernel has failed, everything does.
  CudaError sticky = CudaError::success;
} runtime;

CudaError status(CudaError error = CudaError::success) {
  error = runtime.sticky == CudaError::success ? error : runtime.sticky;
  runtime.last = error == CudaError::success ? runtime.last : error;
  return error;
}

template <class T>
CudaError answer(T* to, std::type_identity_t<T> value) {
  if (to == nullptr) {
    return status(CudaError::invalid_value);
  }
  *to = value;
  return status();
}

CudaError allocate(void** to, std::size_t size) {
  const Word address = size == 0 ? 0 : runtime.services->allocate(size);
  return address == 0 && size != 0 ? status(CudaError::out_of_memory)
                                   : answer(to, bytes_at(address));
}

CudaError release(void* pointer) {
  const bool known =
      pointer == nullptr || runtime.services->release(reinterpret_cast<Word>(pointer));
  return status(known ? CudaError::success : CudaError::invalid_value);
}

/// The host's own memory is taken on trust.
bool fits(const void* pointer, std::size_t size) {
  const auto address = reinterpret_cast<Word>(pointer);
  const Allocation* allocation = runtime.services->allocation_at(address);
  return allocation == nullptr ? pointer != nullptr
                               : size <= allocation->address + allocation->size - address;
}

CudaError copy(void* to, const void* from, std::size_t size) {
  if (size == 0) {
    return status();
  }
  if (!fits(to, size) || !fits(from, size)) {
    return status(CudaError::invalid_value);
  }
  std::memmove(to, from, size);
  return status();
}

CudaError fill(void* to, int byte, std::size_t size) {
  if (size == 0) {
    return status();
  }
  if (runtime.services->allocation_at(reinterpret_cast<Word>(to)) == nullptr || !fits(to, size)) {
    return status(CudaError::invalid_value);
  }
  std::memset(to, byte, size);
  return status();
}

template <class Action>
CudaError with_symbol(const void* symbol, std::size_t offset, Action action) {
  const auto found = runtime.variables.find(symbol);
  const std::optional<Symbol> variable =
      found == runtime.variables.end()
          ? std::nullopt
          : runtime.services->variable(found->second.binary, found->second.name);
  if (!variable) {
    return status(CudaError::invalid_symbol);
  }
  return offset < variable->size ? action(bytes_at(variable->address + offset), variable->size)
                                 : status(CudaError::invalid_value);
}

CudaError run_kernel(const void* kernel, const Grid& grid, void** arguments) {
  const auto found = runtime.kernels.find(kernel);
  const Bits threads = Bits{grid.threads[0]} * grid.threads[1] * grid.threads[2];
  const Bits blocks = Bits{grid.blocks[0]} * grid.blocks[1] * grid.blocks[2];
  if (found == runtime.kernels.end()) {
    return status(CudaError::invalid_kernel);
  }
  if (threads == 0 || threads > 1024 || blocks == 0 || blocks > INT32_MAX ||
      grid.dynamic_shared > max_dynamic_shared) {
    return status(CudaError::invalid_configuration);
  }
  if (runtime.sticky == CudaError::success) {
    runtime.sticky =
        runtime.services->launch(found->second.binary, found->second.name, grid, arguments);
  }
  return status();
}

/// A field of cudaDeviceProp, which is also a cudaDeviceAttr.
struct Property {
  int attribute;
  std::size_t offset_in_12;
  std::size_t offset_in_13;
  int value;
};

std::vector<Property> properties() {
  const int architecture = runtime.services->architecture();
  constexpr auto shared = static_cast<int>(max_dynamic_shared);
  return {
      {1, 320, 320, 1024},                // maxThreadsPerBlock
      {2, 324, 324, 1024},                // maxThreadsDim
      {3, 328, 328, 1024},                //
      {4, 332, 332, 64},                  //
      {5, 336, 336, INT32_MAX},           // maxGridSize
      {6, 340, 340, 65535},               //
      {7, 344, 344, 65535},               //
      {8, 296, 296, shared},              // sharedMemPerBlock
      {9, 352, 352, 65536},               // totalConstMem
      {10, 308, 308, warp_size},          // warpSize
      {12, 304, 304, 65536},              // regsPerBlock
      {16, 388, 384, multiprocessors},    // multiProcessorCount
      {19, 400, 392, 1},                  // canMapHostMemory
      {39, 624, 604, 1024},               // maxThreadsPerMultiProcessor
      {41, 604, 588, 1},                  // unifiedAddressing
      {75, 360, 360, architecture / 10},  // major
      {76, 364, 364, architecture % 10},  // minor
      {81, 640, 624, shared},             // sharedMemPerMultiprocessor
      {82, 648, 632, 65536},              // regsPerMultiprocessor
      {83, 652, 636, 1},                  // managedMemory
      {86, 664, 648, 1},                  // hostNativeAtomicSupported
      {89, 676, 656, 1},                  // concurrentManagedAccess
      {97, 696, 672, shared},             // sharedMemPerBlockOptin
      {106, 712, 688, 1},                 // maxBlocksPerMultiProcessor
  };
}

CudaError describe_device(char* into, int device, std::size_t size,
                          std::size_t Property::* offset) {
  if (device != 0) {
    return status(CudaError::invalid_device);
  }
  constexpr std::size_t total_memory_offset = 288;
  std::memset(into, 0, size);
  std::ranges::copy(std::string_view("PTX interpreter"), into);
  std::memcpy(into + total_memory_offset, &max_global_bytes, sizeof max_global_bytes);
  for (const Property& property : properties()) {
    std::memcpy(into + property.*offset, &property.value, sizeof property.value);
  }
  return status();
}

struct ErrorText {
  const char* name;
  const char* meaning;
};

ErrorText text_of(CudaError error) {
  using enum CudaError;
  switch (error) {
    case success: return {"cudaSuccess", "no error"};
    case invalid_value: return {"cudaErrorInvalidValue", "invalid argument"};
    case out_of_memory: return {"cudaErrorMemoryAllocation", "out of memory"};
    case invalid_configuration: return {"cudaErrorInvalidConfiguration", "invalid configuration"};
    case invalid_symbol: return {"cudaErrorInvalidSymbol", "invalid device symbol"};
    case invalid_kernel: return {"cudaErrorInvalidDeviceFunction", "invalid device function"};
    case invalid_device: return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    case invalid_ptx: return {"cudaErrorInvalidPtx", "the PTX cannot be read"};
    case illegal_address: return {"cudaErrorIllegalAddress", "a kernel used a bad address"};
    case launch_timeout: return {"cudaErrorLaunchTimeout", "a kernel can never end"};
    case launch_failure: return {"cudaErrorLaunchFailure", "a kernel failed"};
  }
  return {"cudaErrorUnknown", "unknown error"};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void atomverify_attach_runtime(Services* services) { runtime = {services}; }

// What nvcc's own code calls.

std::size_t* __cudaRegisterFatBinary(const void* wrapper) {
  return &runtime.binaries.emplace_back(runtime.services->add_binary(wrapper));
}
void __cudaRegisterFatBinaryEnd(std::size_t*) {}
void __cudaUnregisterFatBinary(std::size_t*) {}
void __cudaRegisterFunction(const std::size_t* binary, const void* host, char*, const char* name) {
  runtime.kernels[host] = {*binary, name};
}
void __cudaRegisterVar(const std::size_t* binary, const void* host, char*, const char* name) {
  runtime.variables[host] = {*binary, name};
}
void __cudaRegisterManagedVar(const std::size_t* binary, void** pointer, char*, const char* name) {
  runtime.managed[pointer] = {*binary, name};
}
char __cudaInitModule(std::size_t*) {
  for (const auto& [pointer, variable] : runtime.managed) {
    *pointer = bytes_at(
        runtime.services->variable(variable.binary, variable.name).value_or(Symbol{}).address);
    runtime.variables[*pointer] = variable;
  }
  return 1;
}
unsigned __cudaPushCallConfiguration(Dimensions blocks, Dimensions threads, std::size_t shared,
                                     void* stream) {
  runtime.configurations.push_back({blocks, threads, shared, stream});
  return 0;
}
CudaError __cudaPopCallConfiguration(Dimensions* blocks, Dimensions* threads, std::size_t* shared,
                                     void** stream) {
  if (runtime.configurations.empty()) {
    return status(CudaError::invalid_configuration);
  }
  const Configuration& latest = runtime.configurations.back();
  *blocks = latest.blocks;
  *threads = latest.threads;
  *shared = latest.shared;
  *stream = latest.stream;
  runtime.configurations.pop_back();
  return CudaError::success;
}
CudaError __cudaGetKernel(const void** handle, const void* kernel) {
  return answer(handle, kernel);
}
CudaError __cudaLaunchKernel(const void* kernel, Dimensions blocks, Dimensions threads,
                             void** arguments, std::size_t shared) {
  return run_kernel(kernel, {blocks, threads, shared}, arguments);
}

// The public functions. Parameters at the end that mean nothing here, such as streams, are left
// out.

CudaError cudaLaunchKernel(const void* kernel, Dimensions blocks, Dimensions threads,
                           void** arguments, std::size_t shared) {
  return run_kernel(kernel, {blocks, threads, shared}, arguments);
}

CudaError cudaGetLastError() { return std::exchange(runtime.last, runtime.sticky); }
CudaError cudaPeekAtLastError() { return runtime.last; }
const char* cudaGetErrorName(CudaError error) { return text_of(error).name; }
const char* cudaGetErrorString(CudaError error) { return text_of(error).meaning; }

CudaError cudaGetDeviceCount(int* count) { return answer(count, 1); }
CudaError cudaGetDevice(int* device) { return answer(device, 0); }
CudaError cudaSetDevice(int device) {
  return status(device == 0 ? CudaError::success : CudaError::invalid_device);
}
CudaError cudaGetDeviceProperties_v2(char* into, int device) {
  return describe_device(into, device, 1032, &Property::offset_in_12);
}
CudaError cudaGetDeviceProperties(char* into, int device) {
  return describe_device(into, device, 1008, &Property::offset_in_13);
}
/// The device lacks whatever is not listed.
CudaError cudaDeviceGetAttribute(int* value, int attribute) {
  const std::vector<Property> known = properties();
  const auto found = std::ranges::find(known, attribute, &Property::attribute);
  return answer(value, found == known.end() ? 0 : found->value);
}
CudaError cudaDeviceSetCacheConfig() { return status(); }
CudaError cudaFuncSetCacheConfig() { return status(); }
CudaError cudaFuncSetAttribute() { return status(); }

CudaError cudaMalloc(void** to, std::size_t size) { return allocate(to, size); }
CudaError cudaMallocAsync(void** to, std::size_t size) { return allocate(to, size); }
CudaError cudaMallocManaged(void** to, std::size_t size) { return allocate(to, size); }
CudaError cudaMallocHost(void** to, std::size_t size) { return allocate(to, size); }
CudaError cudaHostAlloc(void** to, std::size_t size) { return allocate(to, size); }
CudaError cudaHostGetDevicePointer(void** to, void* host) { return answer(to, host); }
CudaError cudaFree(void* pointer) { return release(pointer); }
CudaError cudaFreeAsync(void* pointer) { return release(pointer); }
CudaError cudaFreeHost(void* pointer) { return release(pointer); }
CudaError cudaMemcpy(void* to, const void* from, std::size_t size) { return copy(to, from, size); }
CudaError cudaMemcpyAsync(void* to, const void* from, std::size_t size) {
  return copy(to, from, size);
}
CudaError cudaMemset(void* to, int byte, std::size_t size) { return fill(to, byte, size); }
CudaError cudaMemsetAsync(void* to, int byte, std::size_t size) { return fill(to, byte, size); }

CudaError cudaGetSymbolAddress(void** to, const void* symbol) {
  return with_symbol(symbol, 0, [&](void* bytes, Word) { return answer(to, bytes); });
}
CudaError cudaGetSymbolSize(std::size_t* to, const void* symbol) {
  return with_symbol(symbol, 0, [&](void*, Word size) { return answer(to, size); });
}
CudaError cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                             std::size_t offset) {
  return with_symbol(symbol, offset, [&](void* bytes, Word) { return copy(bytes, from, size); });
}
CudaError cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset) {
  return with_symbol(symbol, offset, [&](void* bytes, Word) { return copy(to, bytes, size); });
}
[[gnu::alias("cudaMemcpyToSymbol")]] CudaError cudaMemcpyToSymbolAsync(const void*, const void*,
                                                                       std::size_t, std::size_t);
[[gnu::alias("cudaMemcpyFromSymbol")]] CudaError cudaMemcpyFromSymbolAsync(void*, const void*,
                                                                           std::size_t,
                                                                           std::size_t);

CudaError cudaDeviceSynchronize() { return status(); }
CudaError cudaStreamCreate(void** stream) { return answer(stream, &runtime); }
CudaError cudaStreamCreateWithFlags(void** stream) { return answer(stream, &runtime); }
CudaError cudaStreamSynchronize() { return status(); }
CudaError cudaStreamQuery() { return status(); }
CudaError cudaStreamWaitEvent() { return status(); }
CudaError cudaStreamDestroy() { return status(); }
CudaError cudaEventCreate(void** event) { return answer(event, &runtime); }
CudaError cudaEventCreateWithFlags(void** event) { return answer(event, &runtime); }
CudaError cudaEventRecord() { return status(); }
CudaError cudaEventSynchronize() { return status(); }
CudaError cudaEventQuery() { return status(); }
CudaError cudaEventDestroy() { return status(); }

}  // extern "C"
#pragma GCC visibility pop

}  // namespace atomverify::ptx
