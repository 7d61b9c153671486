// Float add in hardware, by cl_ext_float_atomics, NVIDIA's PTX or AMD's builtin.
#include "native.clh"

#if defined(ATOMVERIFY_SHARED_MEMORY) ? defined(__opencl_c_ext_fp32_local_atomic_add) \
                                      : defined(__opencl_c_ext_fp32_global_atomic_add)
#define BY_EXTENSION
#endif
#if defined(__has_builtin) && (defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx942__))
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32) && !defined(ATOMVERIFY_SHARED_MEMORY)
#define BY_AMD_BUILTIN
#endif
#endif

static float add_float(ATOMVERIFY_SPACE float* p, float v) {
#if defined(ATOMVERIFY_SYSTEM_SCOPE)
#error "ATOMVERIFY_UNAVAILABLE: the hardware float add is not promised to be atomic with the host"
#elif defined(BY_EXTENSION)
  return atomic_fetch_add_explicit((volatile ATOMVERIFY_SPACE atomic_float*)p, v,
                                   memory_order_relaxed, memory_scope_device);
#elif defined(__NV_CL_C_VERSION) && !defined(ATOMVERIFY_SHARED_MEMORY)
  float old;
  __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(v) : "memory");
  return old;
#elif defined(BY_AMD_BUILTIN)
  return __builtin_amdgcn_global_atomic_fadd_f32(p, v);
#else
#error "ATOMVERIFY_UNAVAILABLE: the device has no hardware float add on this memory"
#endif
}

ATOMVERIFY_ADAPTER(ops) {
  ATOMVERIFY_OLD(ops, add, float, add_float(p, v));
  ATOMVERIFY_OLD(ops, exch, float, NATIVE_EXCH(float, p, v));
}
