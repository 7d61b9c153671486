// Just enough of CUDA to run the CUDA and HIP module's own code on a host: its kernels, arguments
// and copies. Blocks run one after another, so this shows nothing about races or about any GPU.
#pragma once

#include <barrier>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>
#include <vector>

#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#define __shared__ static
#define __launch_bounds__(threads)

enum cudaError_t {
  cudaSuccess,
  cudaErrorIllegalAddress,
  cudaErrorLaunchFailure,
  cudaErrorAssert,
  cudaErrorMisalignedAddress,
  cudaErrorIllegalInstruction,
  cudaErrorInvalidAddressSpace,
  cudaErrorLaunchTimeout,
  cudaErrorNoKernelImageForDevice
};
enum {
  cudaMemcpyDefault,
  cudaMemAttachGlobal,
  cudaHostAllocMapped,
  cudaDevAttrHostNativeAtomicSupported,
  cudaDevAttrConcurrentManagedAccess
};

struct dim3 {
  explicit dim3(unsigned count = 1) : x(count) {}
  unsigned x;
};

struct cudaDeviceProp {
  const char* name = "Mock GPU";
  int major = 9, minor = 0, multiProcessorCount = 4, warpSize = 32;
};

inline thread_local dim3 threadIdx, blockIdx, blockDim;
inline thread_local std::barrier<>* block_barrier = nullptr;

inline thread_local bool uses_barrier = false;

inline void __syncthreads() {
  uses_barrier = true;
  block_barrier->arrive_and_wait();
}

inline const char* cudaGetErrorString(cudaError_t) { return "mock error"; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(void*) { return cudaSuccess; }

template <class T>
cudaError_t answer(T* question, T value) {
  *question = value;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return answer(properties, {});
}
inline cudaError_t cudaDeviceGetAttribute(int* value, int, int) { return answer(value, 1); }

/// Fresh device memory holds garbage.
inline cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return answer(memory, std::memset(std::malloc(bytes), 0xA5, bytes));
}
inline cudaError_t cudaMallocManaged(void** memory, std::size_t bytes, int) {
  return cudaMalloc(memory, bytes);
}
inline cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, int) {
  return cudaMalloc(memory, bytes);
}

inline cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}
inline cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, int) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

/// The adapter defines this, since only it knows the kernels' parameters.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, int,
                             void*);

template <class... Parameters>
cudaError_t run_kernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments) {
  const auto call = [&]<std::size_t... index>(std::index_sequence<index...>) {
    kernel(*static_cast<Parameters*>(arguments[index])...);
  };
  std::barrier<> barrier(block.x);
  std::vector<std::jthread> threads;
  threads.reserve(block.x);
  for (unsigned thread = 0; thread < block.x; ++thread) {
    threads.emplace_back([&, thread] {
      threadIdx.x = thread;
      blockDim = block;
      block_barrier = &barrier;
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
        call(std::index_sequence_for<Parameters...>());
        // The blocks take turns with one array of shared memory.
        if (uses_barrier) {
          __syncthreads();
        }
      }
    });
  }
  return cudaSuccess;
}
