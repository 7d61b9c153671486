// Values for bools, pointers and structs, and for the operations that an adapter defines.
#pragma once

#include "generators/values.hpp"

namespace atomverify {

/// No pointer has more, since a library may keep a tag in the rest.
inline constexpr int address_bits = 47;

/// Whether the field is a value of its type, of at most this magnitude if it is a number, and one
/// on which an adapter's meaning and its library cannot differ for a reason of their own.
bool is_ordinary(const Field& field, Bits value, double limit);

/// For a meaning that cannot refuse a value, each field is from 1 to 9.
Bits draw_custom(Rng& rng, const Step& step, Palette palette);

Operands draw_custom_operands(Rng& rng, const Step& step, Bits old, Palette palette);

/// Picks where the structs of coded steps start, and returns a block of guards for them.
Bits place_structs(Rng& rng, std::vector<Step>& steps);

}  // namespace atomverify
