// Float max compares the bits as unsigned integers.
// Seen in libcudacxx 279.
#include "../host.hpp"

ATOMVERIFY_ADAPTER(ops) {
  ops.max<float>([](float* p, float v) {
    auto* bits = reinterpret_cast<std::uint32_t*>(p);
    return bit_cast<float>(fetch_max(bits, bit_cast<std::uint32_t>(v)));
  });
}
