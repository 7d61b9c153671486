// Arithmetic is done in double. For f64 the host rounds it as the instruction says. For a narrower
// type it is rounded to odd, which keeps enough of what was lost for `encode` to round it again as
// if only once. Where the ISA gives only a bound on the error, as for `rcp.approx`, the correctly
// rounded result is one that it allows.

#include <bit>
#include <cfenv>
#include <cmath>

#include "ptx/arithmetic.hpp"

namespace atomverify::ptx {
namespace {

/// Holds every value of every type exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

struct Format {
  explicit Format(Type type)
      : fraction_bits(type == Type::f16    ? 10
                      : type == Type::bf16 ? 7
                      : type == Type::f32  ? 23
                                           : 52),
        sign(Word{1} << (width_of(type) - 1)),
        infinity((sign - 1) >> fraction_bits << fraction_bits),
        least_exponent(1 - static_cast<int>(infinity >> fraction_bits) / 2 - fraction_bits) {}

  [[nodiscard]] Word magnitude(Word bits) const { return bits & (sign - 1); }
  [[nodiscard]] bool is_nan(Word bits) const { return magnitude(bits) > infinity; }
  [[nodiscard]] bool is_tiny(Word bits) const { return (bits & infinity) == 0; }
  [[nodiscard]] Word nan() const { return sign - 1; }

  int fraction_bits;
  Word sign;
  Word infinity;
  /// That of the smallest subnormal.
  int least_exponent;
};

Word flushed(const Qualifiers& q, Word bits, Type type) {
  const Format format(type);
  return q.has("ftz") && format.is_tiny(bits) ? bits & format.sign : truncated(bits, type);
}

double decode(Word bits, Type type) {
  if (type == Type::f64) {
    return std::bit_cast<double>(bits);
  }
  const Format format(type);
  const Word magnitude = format.magnitude(bits);
  const Word scale = std::max<Word>(magnitude >> format.fraction_bits, 1) - 1;
  double value = std::ldexp(static_cast<double>(magnitude - (scale << format.fraction_bits)),
                            static_cast<int>(scale) + format.least_exponent);
  if (magnitude >= format.infinity) {
    value = format.is_nan(bits) ? NAN : INFINITY;
  }
  return (bits & format.sign) != 0 ? -value : value;
}

Exact to_integer(const Qualifiers& q, Exact value) {
  if (q.has("rm rmi rp rpi")) {
    return q.has("rm rmi") ? std::floor(value) : std::ceil(value);
  }
  return q.has("rz rzi") ? std::trunc(value) : std::rint(value);
}

Word encode(const Qualifiers& q, Exact value, Type type) {
  const Format format(type);
  const Word sign = std::signbit(value) ? format.sign : 0;
  if (std::isnan(value)) {
    return type == Type::f64 ? std::bit_cast<Word>(static_cast<double>(value)) : format.nan();
  }
  if (value == 0 || std::isinf(value)) {
    return sign | (value == 0 ? 0 : format.infinity);
  }
  const int last_place = std::max(std::ilogb(value) - format.fraction_bits, format.least_exponent);
  const Word significand =
      static_cast<Word>(std::abs(to_integer(q, std::ldexp(value, -last_place))));
  // The significand's leading one adds to the exponent, and so does a carry from rounding.
  const Word magnitude =
      (static_cast<Word>(last_place - format.least_exponent) << format.fraction_bits) + significand;
  const bool stays_finite = q.has("rz") || (sign != 0 ? q.has("rp") : q.has("rm"));
  return sign | std::min(magnitude, format.infinity - (stays_finite ? 1 : 0));
}

/// With what .sat, .relu and .ftz do to a result.
Word result_of(const Qualifiers& q, Exact value, Type type) {
  if (q.has("sat")) {
    value = value > 0 ? std::min<Exact>(value, 1) : 0;
  }
  if (q.has("relu") && value <= 0) {
    value = 0;
  }
  const Word bits = encode(q, value, type);
  // A conversion flushes only f32.
  return q.source_type == Type::none || type == Type::f32 ? flushed(q, bits, type) : bits;
}

double operand_of(const Qualifiers& q, Word bits, Type type) {
  return decode(flushed(q, bits, type), type);
}

using Real = double (*)(double, double, double);

/// Volatile keeps the compiler from moving the operation past the changes of mode.
double under_mode(int mode, Real operation, const std::array<double, 3>& operands) {
  const volatile double a = operands[0], b = operands[1], c = operands[2];
  std::fesetround(mode);
  const volatile double result = operation(a, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <Real operation>
Word rounded(const Qualifiers& q, const Inputs& in) {
  const std::array operands{operand_of(q, in.a, q.type), operand_of(q, in.b, q.type),
                            operand_of(q, in.c, q.type)};
  if (q.type == Type::f64) {
    const int mode = q.has("rz")   ? FE_TOWARDZERO
                     : q.has("rm") ? FE_DOWNWARD
                     : q.has("rp") ? FE_UPWARD
                                   : FE_TONEAREST;
    return std::bit_cast<Word>(under_mode(mode, operation, operands));
  }
  const double below = under_mode(FE_DOWNWARD, operation, operands);
  const double above = under_mode(FE_UPWARD, operation, operands);
  // Where they are equal they can still be two zeros, and only .rm gives the negative one.
  const bool take_below = below == above ? q.has("rm") : (std::bit_cast<Word>(below) & 1) != 0;
  return result_of(q, take_below ? below : above, q.type);
}

double real_sum(double a, double b, double) { return a + b; }
double real_difference(double a, double b, double) { return a - b; }
double real_product(double a, double b, double) { return a * b; }
double real_quotient(double a, double b, double) { return a / b; }
double real_reciprocal(double a, double, double) { return 1 / a; }
double real_root(double a, double, double) { return std::sqrt(a); }
double real_fused(double a, double b, double c) { return std::fma(a, b, c); }

Word float_abs(const Qualifiers& q, const Inputs& in) {
  return Format(q.type).magnitude(flushed(q, in.a, q.type));
}

Word float_neg(const Qualifiers& q, const Inputs& in) {
  return flushed(q, in.a, q.type) ^ Format(q.type).sign;
}

Word copy_sign(const Qualifiers& q, const Inputs& in) {
  const Format format(q.type);
  return (in.a & format.sign) | format.magnitude(in.b);
}

template <bool greatest>
Word float_extremum(const Qualifiers& q, const Inputs& in) {
  const Format format(q.type);
  const Word kept = q.has("abs") ? ~format.sign : ~Word{0};
  const Word a = flushed(q, in.a, q.type) & kept;
  const Word b = flushed(q, in.b, q.type) & kept;
  if (q.has("NaN") ? format.is_nan(a) || format.is_nan(b) : format.is_nan(a) && format.is_nan(b)) {
    return format.nan();
  }
  // Numbers in their order, with -0 below +0.
  const auto rank = [&](Word bits) {
    return (bits & format.sign) != 0 ? format.magnitude(~bits) : bits | format.sign;
  };
  const bool a_wins = format.is_nan(b) || (!format.is_nan(a) && (rank(a) > rank(b)) == greatest);
  return (a_wins ? a : b) | (q.has("xorsign") ? (in.a ^ in.b) & format.sign : 0);
}

Outputs test_property(const Qualifiers& q, const Inputs& in) {
  const Format format(q.type);
  const Word magnitude = format.magnitude(in.a);
  const bool subnormal = magnitude != 0 && format.is_tiny(in.a);
  if (format.is_nan(in.a)) {
    return {q.has("notanumber")};
  }
  if (magnitude == format.infinity) {
    return {q.has("infinite number")};
  }
  // The ISA counts zero as normal.
  return {subnormal ? q.has("finite number subnormal") : q.has("finite number normal")};
}

Exact value_of(const Qualifiers& q, Word bits, Type type) {
  return is_float(type) ? operand_of(q, bits, type) : static_cast<Exact>(number_in(bits, type));
}

template <class Value>
bool relation_holds(const Qualifiers& q, Value a, Value b) {
  if (a < b) {
    return q.has("ne lt le lo ls neu ltu leu num");
  }
  if (a > b) {
    return q.has("ne gt ge hi hs neu gtu geu num");
  }
  return a == b ? q.has("eq le ge ls hs equ leu geu num") : q.has("equ neu ltu leu gtu geu nan");
}

bool compare(const Qualifiers& q, Word a, Word b, Type type) {
  return is_float(type) ? relation_holds(q, operand_of(q, a, type), operand_of(q, b, type))
                        : relation_holds(q, number_in(a, type), number_in(b, type));
}

bool with_predicate(const Qualifiers& q, bool holds, Word predicate) {
  const bool other = (predicate & 1) != 0;
  return q.has("and")  ? holds && other
         : q.has("or") ? holds || other
                       : holds != (q.has("xor") && other);
}

Outputs set_predicate(const Qualifiers& q, const Inputs& in) {
  const Type type = element_of(q.type);
  const bool first = compare(q, in.a, in.b, type);
  const bool second = is_packed(q.type) ? compare(q, in.a >> 16, in.b >> 16, type) : !first;
  return {with_predicate(q, first, in.c), with_predicate(q, second, in.c)};
}

Outputs set_value(const Qualifiers& q, const Inputs& in) {
  const Word yes =
      is_float(q.type) ? encode(q, 1, element_of(q.type)) : truncated(~Word{0}, q.type);
  const Outputs holds = set_predicate({q.modifiers, q.source_type}, in);
  if (is_packed(q.source_type)) {
    return {(yes & 0xFFFF) * (holds.value | holds.second << 16)};
  }
  return {yes * holds.value};
}

Outputs select_by_sign(const Qualifiers& q, const Inputs& in) {
  return {truncated(value_of(q, in.c, q.source_type) >= 0 ? in.a : in.b, q.type)};
}

/// The result is extended, since its register may be wider than its type.
Outputs convert_to_integer(const Qualifiers& q, const Inputs& in) {
  if (!is_float(q.source_type) && !q.has("sat")) {
    return {
        static_cast<Word>(number_in(static_cast<Word>(number_in(in.a, q.source_type)), q.type))};
  }
  const Word top_bit = Word{1} << (width_of(q.type) - 1);
  const Exact value = to_integer(q, value_of(q, in.a, q.source_type));
  if (std::isnan(value)) {
    const bool wide = q.source_type == Type::f64 || width_of(q.type) == 64;
    return {wide ? static_cast<Word>(number_in(top_bit, q.type)) : 0};
  }
  const Exact least = is_signed(q.type) ? -static_cast<Exact>(top_bit) : 0;
  const Exact most = least + static_cast<Exact>(truncated(~Word{0}, q.type));
  return {static_cast<Word>(static_cast<__int128_t>(std::clamp(value, least, most)))};
}

Outputs convert_to_float(const Qualifiers& q, const Inputs& in) {
  const Exact value = value_of(q.source_type == Type::f32 ? q : Qualifiers{}, in.a, q.source_type);
  return {result_of(q, q.has("rni rzi rmi rpi") ? to_integer(q, value) : value, q.type)};
}

Outputs convert_to_pair(const Qualifiers& q, const Inputs& in) {
  const Qualifiers half{q.modifiers, element_of(q.type), q.source_type};
  return {convert_to_float(half, {in.a}).value << 16 | convert_to_float(half, {in.b}).value};
}

constexpr Types scalar_floats = "f16 bf16 f32 f64";
constexpr Types all_floats = scalar_floats | "f16x2 bf16x2";
constexpr Types convertible_integers = "u8 u16 u32 u64 s8 s16 s32 s64";
constexpr Types comparable_integers = "b16 b32 b64 u16 u32 u64 s16 s32 s64";
constexpr Modifiers roundings = "rn rz rm rp";
constexpr Modifiers integer_roundings = "rni rzi rmi rpi";
constexpr Modifiers relations =
    "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz";

constexpr auto float_rows = std::to_array<Arithmetic>({
    {"add", all_floats, roundings | "ftz sat", 2, elementwise<rounded<real_sum>>},
    {"sub", all_floats, roundings | "ftz sat", 2, elementwise<rounded<real_difference>>},
    {"mul", all_floats, roundings | "ftz sat", 2, elementwise<rounded<real_product>>},
    {"fma", all_floats, roundings | "ftz sat relu", 3, elementwise<rounded<real_fused>>},
    {"mad", "f32 f64", roundings | "ftz sat", 3, elementwise<rounded<real_fused>>},
    {"div", "f32 f64", roundings | "ftz", 2, elementwise<rounded<real_quotient>>},
    {"rcp", "f32 f64", roundings | "ftz", 1, elementwise<rounded<real_reciprocal>>},
    {"sqrt", "f32 f64", roundings | "ftz", 1, elementwise<rounded<real_root>>},
    {"div", "f32", "full ftz", 2, elementwise<rounded<real_quotient>>},
    {"rcp", "f32", "approx ftz", 1, elementwise<rounded<real_reciprocal>>},
    {"sqrt", "f32", "approx ftz", 1, elementwise<rounded<real_root>>},
    {"abs", all_floats, "ftz", 1, elementwise<float_abs>},
    {"neg", all_floats, "ftz", 1, elementwise<float_neg>},
    {"min", all_floats, "ftz NaN xorsign abs", 2, elementwise<float_extremum<false>>},
    {"max", all_floats, "ftz NaN xorsign abs", 2, elementwise<float_extremum<true>>},
    {"copysign", "f32 f64", "", 2, elementwise<copy_sign>},
    {"testp", "f32 f64", "finite infinite number notanumber normal subnormal", 1, test_property},
    {"setp", comparable_integers | all_floats, relations, 2, set_predicate},
    {"set", "u16 s16 u32 s32 f16 bf16 f32 f16x2 bf16x2", relations, 2, set_value,
     comparable_integers | all_floats},
    {"slct", comparable_integers | "f32 f64", "ftz", 3, select_by_sign, "s32 f32"},
    {"cvt", convertible_integers, integer_roundings | "ftz sat", 1, convert_to_integer,
     convertible_integers | scalar_floats},
    {"cvt", scalar_floats, roundings | integer_roundings | "ftz sat relu", 1, convert_to_float,
     convertible_integers | scalar_floats},
    {"cvt", "f16x2 bf16x2", "rn rz relu", 2, convert_to_pair, "f32"},
});

}  // namespace

std::span<const Arithmetic> float_arithmetic() { return float_rows; }

}  // namespace atomverify::ptx
