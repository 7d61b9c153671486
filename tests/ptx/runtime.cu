// Set-up code as libraries write it. It is built alone, and with -rdc beside runtime_other.cu.
// Each exported function returns 0, or the line of the expectation that failed.

#include <cassert>
#include <cstdio>
#include <cstring>

#define EXPECT(condition) \
  if (!(condition)) {     \
    return __LINE__;      \
  }

#ifdef __CUDACC_RDC__
extern __device__ int table[4];
__device__ int twice(int value);
#else
#include "runtime_other.cu"
#endif

namespace {

__constant__ int* slots;
__managed__ int total = 3;
__device__ int* inner = &table[1];

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ int (*functions[2])(int) = {twice, fibonacci};

__global__ void fill(int offset) {
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  const unsigned index = block * 6 + threadIdx.y * blockDim.x + threadIdx.x;
  slots[index] = functions[index % 2](static_cast<int>(index % 10)) + offset + *inner;
  atomicAdd(&total, 1);
}

__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  __shared__ int odd;
  staged[threadIdx.x] = values[threadIdx.x];
  const int count = __syncthreads_count(staged[threadIdx.x] % 2);
  odd = count;
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] + odd;
  printf("%d", count);
}

__global__ void use_warp(unsigned* out) {
  const unsigned lane = threadIdx.x;
  out += 8 * lane;
  out[0] = __shfl_up_sync(~0U, lane, 3, 8);
  out[1] = __shfl_down_sync(~0U, lane, 3, 16);
  out[2] = __shfl_xor_sync(~0U, lane, 5) + 100 * __shfl_sync(~0U, lane, 9, 4);
  out[3] = __ballot_sync(~0U, lane % 4 == 0);
  out[4] = __match_any_sync(~0U, lane / 8);
  out[5] = __reduce_add_sync(~0U, lane) + __reduce_min_sync(~0U, static_cast<int>(lane) - 6);
  int same = 0;
  out[6] = __all_sync(~0U, lane < 31) + 2 * __any_sync(~0U, lane == 31) + 4 * __uni_sync(~0U, 0) +
           8 * (__match_all_sync(~0U, 7, &same) == ~0U) + 16 * same;
  __syncwarp();
  // The lanes that have left are not waited for.
  if (lane < 3) {
    out[7] = __ballot_sync(~0U, 1);
  }
}

__global__ void misbehave(int how, int* pointer) {
  if (how == 0) {
    pointer[1] = 1;
  } else if (how == 1) {
    assert(pointer == nullptr);
  } else if (threadIdx.x == 0) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

}  // namespace

extern "C" int use_memory_and_symbols() {
  int* memory = nullptr;
  int values[64];
  EXPECT(cudaMalloc(&memory, sizeof values) == cudaSuccess);
  EXPECT(cudaMemset(memory, 0, sizeof values) == cudaSuccess);
  EXPECT(cudaMemcpyToSymbol(slots, &memory, sizeof memory) == cudaSuccess);
  fill<<<dim3(5, 2), dim3(3, 2)>>>(100);
  EXPECT(cudaMemcpy(values, memory, sizeof values, cudaMemcpyDeviceToHost) == cudaSuccess);
  EXPECT(values[4] == 128 && values[59] == 154 && values[60] == 0 && total == 63);
  EXPECT(cudaMemcpyFromSymbol(values, table, sizeof(int), 2 * sizeof(int)) == cudaSuccess);
  EXPECT(values[0] == 30);

  EXPECT(cudaMemcpy(memory + 1, values, sizeof values, cudaMemcpyHostToDevice) ==
         cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue && cudaGetLastError() == cudaSuccess);
  EXPECT(cudaMemcpyToSymbol(values, values, 1) == cudaErrorInvalidSymbol);
  EXPECT(cudaFree(memory) == cudaSuccess && cudaFree(memory) == cudaErrorInvalidValue);
  EXPECT(cudaMalloc(&memory, ~std::size_t{0}) == cudaErrorMemoryAllocation);
  fill<<<1, 2048>>>(0);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  return 0;
}

extern "C" int use_blocks_and_warps() {
  int* values = nullptr;
  cudaStream_t stream;
  EXPECT(cudaMallocHost(&values, 8 * 32 * sizeof(int)) == cudaSuccess &&
         cudaStreamCreate(&stream) == cudaSuccess);
  for (int i = 0; i < 70; ++i) {
    values[i] = i;
  }
  reverse<<<1, 70, 70 * sizeof(int), stream>>>(values);
  EXPECT(cudaStreamSynchronize(stream) == cudaSuccess && values[0] == 104 && values[69] == 35);
  auto* out = reinterpret_cast<unsigned*>(values);
  use_warp<<<1, 32>>>(out);
  for (unsigned lane = 0; lane < 32; ++lane, out += 8) {
    EXPECT(out[0] == (lane % 8 < 3 ? lane : lane - 3) &&
           out[1] == (lane % 16 > 12 ? lane : lane + 3));
    EXPECT(out[2] == (lane ^ 5) + 100 * (lane / 4 * 4 + 1) && out[3] == 0x11111111);
    EXPECT(out[4] == 0xFFU << lane / 8 * 8 && out[5] == 490 && out[6] == 30);
    EXPECT(lane >= 3 || out[7] == 7);
  }
  return 0;
}

extern "C" int use_properties() {
  cudaDeviceProp device;
  EXPECT(cudaGetDeviceProperties(&device, 1) == cudaErrorInvalidDevice);
  EXPECT(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  EXPECT(std::strcmp(device.name, "PTX interpreter") == 0 && device.major == 8 &&
         device.minor == 6);
  EXPECT(device.warpSize == 32 && device.maxThreadsDim[2] == 64 && device.maxGridSize[1] == 65535);
  EXPECT(device.unifiedAddressing == 1 && device.concurrentManagedAccess == 1 &&
         device.totalGlobalMem > 0);
  EXPECT(device.sharedMemPerBlockOptin == 48 * 1024 && device.maxThreadsPerMultiProcessor == 1024);
  int count = 0;
  EXPECT(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess);
  EXPECT(count == device.multiProcessorCount && count > 1);
  return 0;
}

/// Returns the launch's error.
extern "C" int launch_faulty_kernel(int how) {
  int* one = nullptr;
  cudaMalloc(&one, sizeof(int));
  misbehave<<<1, 2>>>(how, one);
  return cudaDeviceSynchronize();
}

extern "C" int use_graph() {
  cudaGraph_t graph;
  return cudaGraphCreate(&graph, 0);
}
