// Float max by integer atomics picks its path by `v >= 0`, which is true of −0.0.
// Seen in Triton 6376.
#include "../host.hpp"

template <class Integer>
Integer* as(float* p) {
  return reinterpret_cast<Integer*>(p);
}

// Positive floats are ordered like signed integers, and negative ones against unsigned integers.
ATOMVERIFY_ADAPTER(ops) {
  ops.max<float>([](float* p, float v) {
    if (v >= 0) {
      return bit_cast<float>(fetch_max(as<int>(p), bit_cast<int>(v)));
    }
    return bit_cast<float>(fetch_min(as<unsigned>(p), bit_cast<unsigned>(v)));
  });
}
