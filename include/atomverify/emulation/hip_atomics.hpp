// HIP's atomic functions: the overloads that release 5.2 has, and no others. They are the same on
// every target.
#pragma once

#include "atomverify/emulation/common/atomic_operations.hpp"

#define ATOMVERIFY_NUMBER_OVERLOADS(scope, T)         \
  ATOMVERIFY_OVERLOAD(atomicAdd##scope, fetch_add, T) \
  ATOMVERIFY_OVERLOAD(atomicSub##scope, fetch_sub, T) \
  ATOMVERIFY_OVERLOAD(atomicExch##scope, exchange, T) \
  ATOMVERIFY_MIN_MAX_OVERLOADS(scope, T)              \
  ATOMVERIFY_CAS_OVERLOAD(atomicCAS##scope, T)

#define ATOMVERIFY_INTEGER_OVERLOADS(scope, T) \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, T)        \
  ATOMVERIFY_BITWISE_OVERLOADS(scope, T)

#define ATOMVERIFY_SCOPE_OVERLOADS(scope)                 \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, int)                \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned)           \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned long)      \
  ATOMVERIFY_INTEGER_OVERLOADS(scope, unsigned long long) \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, float)               \
  ATOMVERIFY_NUMBER_OVERLOADS(scope, double)

ATOMVERIFY_SCOPE_OVERLOADS()
ATOMVERIFY_SCOPE_OVERLOADS(_system)
ATOMVERIFY_WRAPPING_OVERLOADS()

ATOMVERIFY_OVERLOAD(safeAtomicAdd, fetch_add, float)
ATOMVERIFY_OVERLOAD(safeAtomicAdd, fetch_add, double)
ATOMVERIFY_OVERLOAD(unsafeAtomicAdd, fetch_add, float)
ATOMVERIFY_OVERLOAD(unsafeAtomicAdd, fetch_add, double)

inline void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }
