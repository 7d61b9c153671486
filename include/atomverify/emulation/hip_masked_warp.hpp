// HIP's warp functions that take a mask. From 6.2 a program may ask for them, and from 7.0 it has
// them unless it declines. This file is read again by each #include of the runtime, since a header
// may ask just before that.
#if !defined(ATOMVERIFY_HIP_HAS_MASKS) &&                               \
    (HIP_VERSION >= 70000000 ? !defined(HIP_DISABLE_WARP_SYNC_BUILTINS) \
                             : HIP_VERSION >= 60200000 && defined(HIP_ENABLE_WARP_SYNC_BUILTINS))
#define ATOMVERIFY_HIP_HAS_MASKS

ATOMVERIFY_MASKED_WARP_FUNCTIONS(ullong)
ATOMVERIFY_MATCHES(ullong)
template <class T>
ullong __match_any(T, ATOMVERIFY_CALLER) {
  return alone(true, atomverify::emulation::own_lane, __func__, caller);
}
template <class T>
ullong __match_all(T, int* all_agree, ATOMVERIFY_CALLER) {
  *all_agree = 1;
  return alone(true, atomverify::emulation::own_lane, __func__, caller);
}

#if HIP_VERSION >= 70000000
ATOMVERIFY_SYNCWARP(ullong)
ATOMVERIFY_REDUCTIONS(ullong)
#ifdef HIP_ENABLE_EXTRA_WARP_SYNC_TYPES
#define ATOMVERIFY_THREE_REDUCTIONS(first, second, third, T) \
  ATOMVERIFY_REDUCTION(ullong, first, T)                     \
  ATOMVERIFY_REDUCTION(ullong, second, T)                    \
  ATOMVERIFY_REDUCTION(ullong, third, T)
ATOMVERIFY_THREE_REDUCTIONS(add, min, max, long long)
ATOMVERIFY_THREE_REDUCTIONS(add, min, max, ullong)
ATOMVERIFY_THREE_REDUCTIONS(add, min, max, float)
ATOMVERIFY_THREE_REDUCTIONS(add, min, max, double)
ATOMVERIFY_THREE_REDUCTIONS(and, or, xor, int)
ATOMVERIFY_THREE_REDUCTIONS(and, or, xor, long long)
ATOMVERIFY_THREE_REDUCTIONS(and, or, xor, ullong)
#endif
#endif

#endif
