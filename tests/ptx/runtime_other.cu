// What runtime.cu takes from another file.
__device__ int table[4] = {10, 20, 30};
__device__ int twice(int value) { return 2 * value; }
