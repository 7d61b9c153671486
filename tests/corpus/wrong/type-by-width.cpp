// The type to compute in is chosen by byte width, so integers are multiplied as floats.
// Seen in onnxruntime PR 29879.
#include "../host.hpp"

template <class T>
T multiply(T* p, T v) {
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Number = std::conditional_t<sizeof(T) == 4, float, double>;
  return bit_cast<T>(update(reinterpret_cast<Word*>(p), [v](Word old) {
    return bit_cast<Word>(bit_cast<Number>(old) * bit_cast<Number>(v));
  }));
}

ATOMVERIFY_ADAPTER(ops) {
  ops.mul<std::int32_t, float, double>([](auto* p, auto v) { return multiply(p, v); });
}
