// A library's own source file, whose locks are taken until a kernel has cleared them.
__constant__ int* locks;

static __global__ void clear_locks() { locks[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void make_locks() {
  int* table = nullptr;
  cudaMalloc(&table, 1000 * sizeof(int));
  cudaMemcpyToSymbol(locks, &table, sizeof table);
  clear_locks<<<10, 100>>>();
}
