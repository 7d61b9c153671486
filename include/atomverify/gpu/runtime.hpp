// The CUDA and HIP runtimes under one name, with every call checked.
#pragma once

#include <string>

#include "atomverify/device/runtime_support.hpp"
#include "atomverify/module/target.hpp"

#ifdef ATOMVERIFY_HIP
#define ATOMVERIFY_GPU(name) hip##name
#else
#define ATOMVERIFY_GPU(name) cuda##name
#endif

#define ATOMVERIFY_CHECKED(name, ...) \
  ::atomverify::detail::check(ATOMVERIFY_GPU(name)(__VA_ARGS__), #name)

namespace atomverify::detail {

using GpuError = ATOMVERIFY_GPU(Error_t);

inline DeviceState state_of(GpuError error) {
  switch (error) {
    case ATOMVERIFY_GPU(ErrorIllegalAddress):
    case ATOMVERIFY_GPU(ErrorLaunchFailure):
    case ATOMVERIFY_GPU(ErrorAssert):
#ifdef ATOMVERIFY_HIP
      return DeviceState::kernel_fault;
    case hipErrorLaunchTimeOut: return DeviceState::kernel_lost;
    case hipErrorNoBinaryForGpu: return DeviceState::unavailable;
#else
    case cudaErrorMisalignedAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidAddressSpace: return DeviceState::kernel_fault;
    case cudaErrorLaunchTimeout: return DeviceState::kernel_lost;
    case cudaErrorNoKernelImageForDevice: return DeviceState::unavailable;
#endif
    default: return DeviceState::failed;
  }
}

inline void check(GpuError error, const char* call) {
  if (error != ATOMVERIFY_GPU(Success)) {
    throw DeviceError{state_of(error),
                      std::string(call) + ": " + ATOMVERIFY_GPU(GetErrorString)(error)};
  }
}

#ifdef ATOMVERIFY_HIP
using GpuProperties = hipDeviceProp_t;
constexpr const char* gpu_compiler = "hipcc, " __VERSION__;
constexpr auto host_atomics_attribute = hipDeviceAttributeHostNativeAtomicSupported;
constexpr auto concurrent_managed_attribute = hipDeviceAttributeConcurrentManagedAccess;

inline std::string architecture_of(const GpuProperties& device) {
  const std::string with_features = device.gcnArchName;
  return with_features.substr(0, with_features.find(':'));
}
inline void allocate_pinned(void** memory, std::size_t bytes) {
  ATOMVERIFY_CHECKED(HostMalloc, memory, bytes, hipHostMallocCoherent);
}
inline void free_pinned(void* memory) { ATOMVERIFY_CHECKED(HostFree, memory); }
#else
#define ATOMVERIFY_TEXT(macro) ATOMVERIFY_QUOTED(macro)
#define ATOMVERIFY_QUOTED(text) #text
using GpuProperties = cudaDeviceProp;
constexpr const char* gpu_compiler =
    "nvcc " ATOMVERIFY_TEXT(__CUDACC_VER_MAJOR__) "." ATOMVERIFY_TEXT(__CUDACC_VER_MINOR__);
constexpr auto host_atomics_attribute = cudaDevAttrHostNativeAtomicSupported;
constexpr auto concurrent_managed_attribute = cudaDevAttrConcurrentManagedAccess;

inline std::string architecture_of(const GpuProperties& device) {
  return "sm_" + std::to_string(device.major) + std::to_string(device.minor);
}
inline void allocate_pinned(void** memory, std::size_t bytes) {
  ATOMVERIFY_CHECKED(HostAlloc, memory, bytes, cudaHostAllocMapped);
}
inline void free_pinned(void* memory) { ATOMVERIFY_CHECKED(FreeHost, memory); }
#endif

/// Device memory that grows as needed, and is freed with the process.
class GpuBuffer {
 public:
  explicit GpuBuffer(Memory kind = Memory::global) : kind_(kind) {}

  template <class T>
  T* reserve(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (bytes > capacity_) {
      if (kind_ == Memory::pinned && memory_ != nullptr) {
        free_pinned(memory_);
      } else if (memory_ != nullptr) {
        ATOMVERIFY_CHECKED(Free, memory_);
      }
      if (kind_ == Memory::pinned) {
        allocate_pinned(&memory_, bytes);
      } else if (kind_ == Memory::managed) {
        ATOMVERIFY_CHECKED(MallocManaged, &memory_, bytes, ATOMVERIFY_GPU(MemAttachGlobal));
      } else {
        ATOMVERIFY_CHECKED(Malloc, &memory_, bytes);
      }
      capacity_ = bytes;
    }
    return static_cast<T*>(memory_);
  }

  template <class T>
  T* upload(Table<T> from) {
    copy(reserve<std::remove_const_t<T>>(from.size), from.data, from.size * sizeof(T));
    return static_cast<T*>(memory_);
  }

  template <class T>
  void download(Table<T> to) const {
    copy(to.data, memory_, to.size * sizeof(T));
  }

 private:
  static void copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
      ATOMVERIFY_CHECKED(Memcpy, to, from, bytes, ATOMVERIFY_GPU(MemcpyDefault));
    }
  }

  Memory kind_;
  void* memory_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace atomverify::detail
