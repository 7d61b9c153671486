#include "generators/values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "generators/custom_values.hpp"
#include "model/names.hpp"

namespace atomverify {
namespace {

template <Integer T>
std::vector<Bits> make_edges() {
  const ValueType type = TypeName<T>::type;
  const Bits all = low_bytes(sizeof(T));
  std::vector<Bits> edges{0, 1, 2, 3, 5, 9, all, all - 1, all - 4};
  edges.insert(edges.end(), {sign_bit(type) - 2, sign_bit(type) - 1, sign_bit(type),
                             sign_bit(type) + 1, all / 3, all / 3 * 2});
  // Where a narrower integer, or a float, stops holding the value.
  for (const unsigned bit : {7U, 8U, 15U, 16U, 24U, 31U, 32U, 53U, 63U, 64U}) {
    if (bit + 1 < 8 * sizeof(T)) {
      edges.insert(edges.end(), {(Bits{1} << bit) - 1, (Bits{1} << bit) + (bit % 8 == 7 ? 0 : 1)});
    }
  }
  return edges;
}

template <Float T>
std::vector<Bits> make_edges() {
  using Limits = std::numeric_limits<T>;
  std::vector<Bits> edges;
  for (const T magnitude :
       {T{0}, T{1}, T{2}, T{5}, T{0.5}, static_cast<T>(0.1), static_cast<T>(1 + Limits::epsilon()),
        static_cast<T>(2 / Limits::epsilon()), Limits::max(), Limits::min(), Limits::denorm_min(),
        static_cast<T>(Limits::min() / 2), Limits::infinity(), Limits::quiet_NaN()}) {
    edges.insert(edges.end(), {to_bits(magnitude), to_bits(-magnitude)});
  }
  edges.push_back(to_bits(Limits::quiet_NaN()) | (sizeof(T) > 2 ? 0x1A5 : 0x25));
  return edges;
}

Bits small_number(Rng& rng, ValueType type, Palette palette) {
  const int magnitude = rng.between(1, 9);
  return number_as(type, palette == Palette::full && rng.one_in(3) ? -magnitude : magnitude);
}

Bits any_bits(Rng& rng, ValueType type) {
  return size_of(type) == block_size ? rng.block() : rng.word() & all_bits_of(type);
}

Bits one_bit(Rng& rng, ValueType type) { return Bits{1} << rng.below(8 * size_of(type)); }

template <Integer T>
Bits draw_number(Rng& rng) {
  const ValueType type = TypeName<T>::type;
  switch (rng.below(4)) {
    case 0: return small_number(rng, type, Palette::full);
    case 1: return rng.pick(edge_values(type));
    case 2: return any_bits(rng, type) >> rng.below(8 * sizeof(T));
    default: return any_bits(rng, type);
  }
}

template <Float T>
Bits draw_number(Rng& rng) {
  const ValueType type = TypeName<T>::type;
  switch (rng.below(8)) {
    case 0: return rng.pick(edge_values(type));
    case 1: return any_bits(rng, type);
    case 2:
    case 3: return small_number(rng, type, Palette::full);
    default: {
      const int largest = sizeof(T) > 2 ? 999 : 19;
      const int whole = rng.between(-largest, largest);
      return from_double(type, std::ldexp(whole, -rng.below(sizeof(T) > 2 ? 8 : 3)));
    }
  }
}

/// A value that replaces `old` or is compared with it. One close to `old` keeps an overlapping
/// float an ordinary number.
Bits draw_replacement(Rng& rng, ValueType type, Bits old, Palette palette) {
  if (palette == Palette::small || rng.one_in(2)) {
    return draw_value(rng, type, palette);
  }
  if (rng.one_in(2)) {
    return old ^ one_bit(rng, type);
  }
  return (old + static_cast<Bits>(rng.pick({-3, -2, -1, 1, 2, 3}))) & all_bits_of(type);
}

/// A float addend of the magnitude of `old`, so that the sum can be exact.
Bits draw_float_addend(Rng& rng, ValueType type, double old) {
  const int scale = std::isnormal(old) ? std::ilogb(old) : 0;
  const int digit = rng.pick({-5, -3, -1, 1, 3, 5});
  return from_double(type, std::ldexp(digit, scale - rng.below(size_of(type) > 2 ? 10 : 5)));
}

Bits draw_addend(Rng& rng, ValueType type, Bits old, Palette palette) {
  if (palette == Palette::small || rng.one_in(3)) {
    return small_number(rng, type, palette);
  }
  if (rng.one_in(3)) {
    return draw_value(rng, type, palette);
  }
  return is_float(type) ? draw_float_addend(rng, type, as_double(type, old)) : one_bit(rng, type);
}

Bits draw_operand(Rng& rng, const Step& step, Bits old, Palette palette) {
  const ValueType type = step.type;
  const bool plain = palette == Palette::small;
  switch (step.operation) {
    case Operation::add:
    case Operation::sub: return draw_addend(rng, type, old, palette);
    case Operation::mul:
      if (plain || !rng.one_in(4)) {
        return number_as(type, plain ? rng.pick({2, 3}) : rng.pick({-1, -1, -2, 2, 3}));
      }
      break;
    case Operation::bit_and:
      if (!plain && rng.one_in(2)) {
        return all_bits_of(type) ^ one_bit(rng, type);
      }
      break;
    case Operation::bit_or:
    case Operation::bit_xor:
      if (!plain && rng.one_in(2)) {
        return one_bit(rng, type);
      }
      break;
    case Operation::cas:
    case Operation::cas_weak:
      if (!rng.one_in(6)) {
        return old;
      }
      break;
    case Operation::inc_wrap:
    case Operation::dec_wrap:
      if (rng.one_in(4)) {
        return old;
      }
      break;
    default: break;
  }
  return draw_replacement(rng, type, old, palette);
}

}  // namespace

const std::vector<Bits>& edge_values(ValueType type) {
  static const auto by_type = [] {
    std::vector<std::vector<Bits>> edges;
    for (const ValueType each : all_of<ValueType>()) {
      edges.push_back(with_type(each, []<class T>(T) { return make_edges<T>(); }));
    }
    return edges;
  }();
  return by_type[static_cast<std::size_t>(type)];
}

Bits draw_value(Rng& rng, ValueType type, Palette palette) {
  if (palette == Palette::small) {
    return number_as(type, rng.below(10));
  }
  return with_type(type, [&]<class T>(T) { return draw_number<T>(rng); });
}

Operands draw_operands(Rng& rng, const Step& step, Bits old, Palette palette) {
  if (step.custom != nullptr) {
    return draw_custom_operands(rng, step, old, palette);
  }
  Operands operands;
  if (operand_count(step.operation) >= 1) {
    operands.a = draw_operand(rng, step, old, palette);
  }
  if (operand_count(step.operation) == 2) {
    operands.b = draw_replacement(rng, step.type, old, palette);
  }
  return operands;
}

Bits draw_guard(Rng& rng) {
  switch (rng.below(8)) {
    case 0: return 0;
    case 1: return ~Bits{0};
    default: return rng.block();
  }
}

}  // namespace atomverify
