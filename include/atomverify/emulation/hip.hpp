// Makes a host compiler look like hipcc's device pass for the target whose macro, such as
// __gfx90a__, is defined. It is included ahead of every source. See docs/emulation.md.
#pragma once

// HIP's runtime includes these too.
#include <algorithm>
#include <thread>

#include "atomverify/emulation/common/system_headers.hpp"

#define ATOMVERIFY_EMULATED 1
#define ATOMVERIFY_ASSEMBLY_NAME "GCN"
#define ATOMVERIFY_WARP_SIZE __AMDGCN_WAVEFRONT_SIZE

// The user's own definition of any macro below stands, and those that derive from it follow.
#ifndef __HIP__
#define __HIP__ 1
#endif
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#ifndef __HIP_DEVICE_COMPILE__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#ifndef __AMDGCN__
#define __AMDGCN__ 1
#endif
#ifndef __AMDGPU__
#define __AMDGPU__ 1
#endif
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

// The release decides which functions and types there are.
#if defined(HIP_VERSION_MAJOR)
#define ATOMVERIFY_DEFAULT_MINOR 0
#elif defined(HIP_VERSION)
#define HIP_VERSION_MAJOR (HIP_VERSION / 10000000)
#define ATOMVERIFY_DEFAULT_MINOR (HIP_VERSION / 100000 % 100)
#else
#define HIP_VERSION_MAJOR 5
#define ATOMVERIFY_DEFAULT_MINOR 2
#endif
#ifndef HIP_VERSION_MINOR
#define HIP_VERSION_MINOR ATOMVERIFY_DEFAULT_MINOR
#endif
#if defined(HIP_VERSION_PATCH)
#elif defined(HIP_VERSION)
#define HIP_VERSION_PATCH (HIP_VERSION % 100000)
#else
#define HIP_VERSION_PATCH 0
#endif
#ifndef HIP_VERSION
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)
#endif

#if HIP_VERSION_MAJOR < 6 && !defined(__HIP_PLATFORM_HCC__)
#define __HIP_PLATFORM_HCC__ 1
#endif

// The families of targets.
#if !defined(__GFX9__) &&                                                                        \
    (defined(__gfx900__) || defined(__gfx902__) || defined(__gfx904__) || defined(__gfx906__) || \
     defined(__gfx908__) || defined(__gfx909__) || defined(__gfx90a__) || defined(__gfx90c__) || \
     defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__))
#define __GFX9__ 1
#endif
#if !defined(__GFX10__) &&                                                   \
    (defined(__gfx1010__) || defined(__gfx1011__) || defined(__gfx1012__) || \
     defined(__gfx1013__) || defined(__gfx1030__) || defined(__gfx1031__) || \
     defined(__gfx1032__) || defined(__gfx1033__) || defined(__gfx1034__) || \
     defined(__gfx1035__) || defined(__gfx1036__))
#define __GFX10__ 1
#endif
#if !defined(__GFX11__) &&                                                   \
    (defined(__gfx1100__) || defined(__gfx1101__) || defined(__gfx1102__) || \
     defined(__gfx1103__) || defined(__gfx1150__) || defined(__gfx1151__) || \
     defined(__gfx1152__) || defined(__gfx1153__))
#define __GFX11__ 1
#endif
#if !defined(__GFX12__) && \
    (defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx1250__) || defined(__gfx1251__))
#define __GFX12__ 1
#endif

#if defined(__AMDGCN_WAVEFRONT_SIZE)
#elif defined(__AMDGCN_WAVEFRONT_SIZE__)
#define __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE__
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE
#endif

#ifndef __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ 1
#endif
#ifndef __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ 1
#endif
#ifndef __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ 1
#endif
#ifndef __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ 1
#endif
#ifndef __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ 1
#endif
#ifndef __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ 1
#endif
#ifndef __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ 1
#endif
#ifndef __HIP_ARCH_HAS_DOUBLES__
#define __HIP_ARCH_HAS_DOUBLES__ 1
#endif
#ifndef __HIP_ARCH_HAS_WARP_VOTE__
#define __HIP_ARCH_HAS_WARP_VOTE__ 1
#endif
#ifndef __HIP_ARCH_HAS_WARP_BALLOT__
#define __HIP_ARCH_HAS_WARP_BALLOT__ 1
#endif
#ifndef __HIP_ARCH_HAS_WARP_SHUFFLE__
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ 1
#endif
#ifndef __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ 1
#endif
#ifndef __HIP_ARCH_HAS_3DGRID__
#define __HIP_ARCH_HAS_3DGRID__ 1
#endif

#include "atomverify/emulation/common/inline_assembly.hpp"
#include "atomverify/emulation/common/runtime_api.hpp"
#include "atomverify/emulation/hip_atomics.hpp"
#include "atomverify/emulation/hip_intrinsics.hpp"
#include "atomverify/emulation/hip_masked_warp.hpp"

ATOMVERIFY_RUNTIME_API(hip)
