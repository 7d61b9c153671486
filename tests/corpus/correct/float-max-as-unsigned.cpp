// Float max swaps the bits as unsigned integers, but compares them as floats.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.max<float>([](float* p, float v) {
    auto* bits = reinterpret_cast<std::uint32_t*>(p);
    return bit_cast<float>(update(bits, [v](std::uint32_t old) {
      return v > bit_cast<float>(old) ? bit_cast<std::uint32_t>(v) : old;
    }));
  });
}
