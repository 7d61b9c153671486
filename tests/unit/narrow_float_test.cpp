#include <cmath>

#include "model/value.hpp"
#include "support/catch.hpp"

namespace atomverify::testing {

TEST_CASE("Each 16-bit float has the value that its fields say, and midpoints round to even") {
  const auto [type, fraction_bits, bias] =
      GENERATE(table<ValueType, int, int>({{ValueType::f16, 10, 15}, {ValueType::bf16, 7, 127}}));
  const unsigned infinity = (2U * static_cast<unsigned>(bias) + 1) << fraction_bits;
  const auto value_of = [width = fraction_bits, zero = bias](unsigned bits) {
    const int exponent = static_cast<int>(bits >> width);
    const unsigned fraction = bits % (1U << width) + (exponent == 0 ? 0 : 1U << width);
    return std::ldexp(fraction, std::max(exponent, 1) - zero - width);
  };
  unsigned wrong = 0;
  for (unsigned bits = 0; bits < infinity; ++bits) {
    const double value = value_of(bits);
    const double step = value_of(bits + 1) - value;
    const bool right = as_double(type, bits) == value && as_double(type, bits | 0x8000) == -value &&
                       from_double(type, -value) == (bits | 0x8000) &&
                       from_double(type, value + step / 4) == bits &&
                       from_double(type, value + step / 2) == bits + bits % 2 &&
                       from_double(type, value + 3 * step / 4) == bits + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(std::isinf(as_double(type, infinity)));
  CHECK((from_double(type, 1e38 * 10) == infinity));
  CHECK((from_double(type, as_double(type, 0x7FE5)) == 0x7FE5));
}

}  // namespace atomverify::testing
