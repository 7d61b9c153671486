// Each function returns the old value.
#pragma once

#include "mylib/config.hpp"

namespace mylib {

#ifdef __CUDACC__

__device__ inline int fetch_add(int* p, int v) { return atomicAdd(p, v); }
__device__ inline int fetch_min(int* p, int v) { return atomicMin(p, v); }
__device__ inline int fetch_max(int* p, int v) { return atomicMax(p, v); }

#else

inline int fetch_add(int* p, int v) { return __atomic_fetch_add(p, v, MYLIB_MEMORY_ORDER); }
int fetch_min(int* p, int v);
int fetch_max(int* p, int v);

#endif

}  // namespace mylib
