#include "generators/custom_values.hpp"

#include <cmath>
#include <limits>

#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// Null, or aligned for any type. Some lie just below a carry out of the low 32 bits.
Bits draw_pointer(Rng& rng) {
  const std::uint64_t address = rng.word() >> (64 - address_bits) & ~std::uint64_t{63};
  if (rng.one_in(8)) {
    return 0;
  }
  return rng.one_in(4) ? address | 0xFFFF'FFC0 : address;
}

Bits draw_field(Rng& rng, const Field& field, Palette palette) {
  if (field.kind == FieldKind::boolean) {
    return rng.one_in(2) ? 1 : 0;
  }
  if (palette == Palette::small) {
    return number_in(field, rng.between(1, 9));
  }
  while (field.kind == FieldKind::number) {
    const Bits value = draw_value(rng, field.type, palette);
    if (is_ordinary(field, value, std::numeric_limits<double>::max())) {
      return value;
    }
  }
  return draw_pointer(rng);
}

/// Whether a new value costs too much: a row of the table of codes, or launches of a kernel.
bool should_reuse_values(const Custom& custom, Palette palette) {
  return (custom.is_coded && table_is_crowded()) ||
         (custom.is_struct && custom.cost == Cost::kernel_launch && palette == Palette::small);
}

Bits with_one_field_redrawn(Rng& rng, const Custom& custom, Bits value, Palette palette) {
  const ValueBytes bytes = bytes_of(value, custom.is_coded);
  const int offset = rng.pick(custom.fields).offset;
  return from_fields(custom, [&](const Field& field) {
    return field.offset == offset ? draw_field(rng, field, palette) : field_in(bytes, field);
  });
}

Bits draw_element_count(Rng& rng, Palette palette) {
  std::int64_t count = rng.between(1, 9);
  if (palette == Palette::full) {
    count = (rng.one_in(3) ? -1 : 1) * (count << (rng.one_in(4) ? rng.below(32) : 0));
  }
  return number_as(ValueType::i64, count);
}

}  // namespace

bool is_ordinary(const Field& field, Bits value, double limit) {
  if (field.kind != FieldKind::number) {
    return field.kind == FieldKind::pointer || value <= 1;
  }
  const double number = as_double(field.type, value);
  return std::abs(number) <= limit && !is_subnormal(field.type, value) &&
         !(number == 0 && std::signbit(number));
}

Bits draw_custom(Rng& rng, const Step& step, Palette palette) {
  const Custom& custom = *step.custom;
  if (is_user_defined(step.operation) && !custom.meaning.checks_its_domain) {
    palette = Palette::small;
  }
  // There are nine of these, and any two differ in every number, so that a torn one shows.
  const bool reuses = should_reuse_values(custom, palette);
  int number = reuses ? rng.below(9) : 0;
  return from_fields(custom, [&](const Field& field) {
    return reuses ? number_in(field, number++ % 9 + 1) : draw_field(rng, field, palette);
  });
}

Operands draw_custom_operands(Rng& rng, const Step& step, Bits old, Palette palette) {
  const int count = operand_count(step.operation);
  if (moves_pointer(step)) {
    return {draw_element_count(rng, palette)};
  }
  if (count < 2) {
    return {count == 1 ? draw_custom(rng, step, palette) : 0};
  }
  // The first of two operands is often one to compare with, and a near miss shows a comparison that
  // leaves a field out.
  Bits first = old;
  if (rng.one_in(4)) {
    const bool near = is_cas(step.operation) && !should_reuse_values(*step.custom, palette);
    first = near ? with_one_field_redrawn(rng, *step.custom, old, palette)
                 : draw_custom(rng, step, palette);
  }
  return {first, draw_custom(rng, step, palette)};
}

Bits place_structs(Rng& rng, std::vector<Step>& steps) {
  const Custom& custom = *steps.front().custom;
  const int start = custom.alignment * rng.below(custom.size / custom.alignment);
  for (Step& step : steps) {
    step.coding.start = static_cast<std::uint8_t>(start);
  }
  // Bytes that differ from each other, and from what a stray write is likely to bring.
  ValueBytes guard{};
  const int first = rng.pick({0x21, 0xA1});
  for (int at = 0; at < custom.size; ++at) {
    guard.at(static_cast<std::size_t>(at)) = static_cast<unsigned char>(first + at);
  }
  return block_of(code_of(guard), code_of(guard));
}

}  // namespace atomverify
