// The warp functions without a mask, for a warp in which only lane 0 is active.
#pragma once

inline int __all(int predicate) { return predicate != 0; }
inline int __any(int predicate) { return predicate != 0; }

// A shuffle from an inactive lane is undefined, so the caller's own value will always do.
template <class T>
T __shfl(T value, int /*lane*/, int /*width*/ = 0) {
  return value;
}
template <class T>
T __shfl_up(T value, unsigned /*distance*/, int /*width*/ = 0) {
  return value;
}
template <class T>
T __shfl_down(T value, unsigned /*distance*/, int /*width*/ = 0) {
  return value;
}
template <class T>
T __shfl_xor(T value, int /*lane_mask*/, int /*width*/ = 0) {
  return value;
}
