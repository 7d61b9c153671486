// Initial values and operands.
#pragma once

#include <vector>

#include "generators/rng.hpp"
#include "model/scenario.hpp"

namespace atomverify {

/// Small numbers make readable witnesses; the full range reaches carries, signs and specials.
enum class Palette : std::uint8_t { small, full };

/// The values at which implementations go wrong, simplest first.
const std::vector<Bits>& edge_values(ValueType type);

Bits draw_value(Rng& rng, ValueType type, Palette palette);

/// Operands that are likely to change a cell that holds `old`.
Operands draw_operands(Rng& rng, const Step& step, Bits old, Palette palette);

/// Bytes to surround a cell with. Mostly neither 00 nor FF, which a faulty mask leaves intact.
Bits draw_guard(Rng& rng);

}  // namespace atomverify
