// CUDA's minimum, maximum and saturating absolute value of the halves or bytes of a word.
#pragma once

#include "atomverify/emulation/common/math_functions.hpp"

namespace atomverify::emulation {

template <class Part, class Combine>
unsigned combine_parts(unsigned a, unsigned b, Combine combine) {
  unsigned result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
    const Part part = combine(static_cast<Part>(a >> shift), static_cast<Part>(b >> shift));
    result |= unsigned{static_cast<std::make_unsigned_t<Part>>(part)} << shift;
  }
  return result;
}

template <class Part>
unsigned saturated_magnitudes(unsigned word) {
  return combine_parts<Part>(word, 0, [](int part, int) {
    return static_cast<Part>(smaller(abs(part), (1 << (8 * sizeof(Part) - 1)) - 1));
  });
}

}  // namespace atomverify::emulation

#define ATOMVERIFY_PACKED(name, Part, combine)                                                     \
  inline unsigned name(unsigned a, unsigned b) {                                                   \
    return atomverify::emulation::combine_parts<Part>(a, b, atomverify::emulation::combine<Part>); \
  }
ATOMVERIFY_PACKED(__vmins2, int16_t, smaller)
ATOMVERIFY_PACKED(__vminu2, uint16_t, smaller)
ATOMVERIFY_PACKED(__vmins4, int8_t, smaller)
ATOMVERIFY_PACKED(__vminu4, uint8_t, smaller)
ATOMVERIFY_PACKED(__vmaxs2, int16_t, larger)
ATOMVERIFY_PACKED(__vmaxu2, uint16_t, larger)
ATOMVERIFY_PACKED(__vmaxs4, int8_t, larger)
ATOMVERIFY_PACKED(__vmaxu4, uint8_t, larger)
#undef ATOMVERIFY_PACKED

inline unsigned __vabsss2(unsigned word) {
  return atomverify::emulation::saturated_magnitudes<int16_t>(word);
}
inline unsigned __vabsss4(unsigned word) {
  return atomverify::emulation::saturated_magnitudes<int8_t>(word);
}
