// Operands are widened to 128 bits, where nothing overflows, and results are cut back.

#include <bit>

#include "ptx/arithmetic.hpp"

namespace atomverify::ptx {
namespace {

using Number = __int128_t;

Word saturated_s32(Number number) {
  return static_cast<Word>(std::clamp<Number>(number, INT32_MIN, INT32_MAX));
}

Word sum_of(const Qualifiers& q, Number left, Number right) {
  return q.has("sat") ? saturated_s32(left + right) : static_cast<Word>(left + right);
}

Outputs carrying_sum(Type type, Word left, Word right, Word carry) {
  const Bits sum = Bits{truncated(left, type)} + truncated(right, type) + (carry & 1);
  return {truncated(static_cast<Word>(sum), type), static_cast<Word>(sum >> width_of(type))};
}

Word int_add(const Qualifiers& q, const Inputs& in) {
  return sum_of(q, number_in(in.a, q.type), number_in(in.b, q.type));
}

Word int_sub(const Qualifiers& q, const Inputs& in) {
  return sum_of(q, number_in(in.a, q.type), -number_in(in.b, q.type));
}

/// `c` is the carry for `addc`, and 0 for `add.cc`.
Outputs add_with_carry(const Qualifiers& q, const Inputs& in) {
  return carrying_sum(q.type, in.a, in.b, in.c);
}

// A card subtracts by adding the complement, so its flag is set where there is no borrow. That
// shows only where a chain mixes additions with subtractions.
Outputs sub_setting_carry(const Qualifiers& q, const Inputs& in) {
  return carrying_sum(q.type, in.a, ~in.b, 1);
}

Outputs sub_with_carry(const Qualifiers& q, const Inputs& in) {
  return carrying_sum(q.type, in.a, ~in.b, in.c);
}

Word product_of(const Qualifiers& q, const Inputs& in) {
  const Bits whole =
      static_cast<Bits>(number_in(in.a, q.type)) * static_cast<Bits>(number_in(in.b, q.type));
  return static_cast<Word>(q.has("hi") ? whole >> width_of(q.type) : whole);
}

/// `c` is 0 for `mul`, and `d` is the carry for `madc`.
Outputs multiply_add(const Qualifiers& q, const Inputs& in) {
  const Word product = product_of(q, in);
  if (q.has("wide")) {
    return {(product + in.c) & static_cast<Word>(low_bits(2 * width_of(q.type)))};
  }
  if (q.has("sat")) {
    return {sum_of(q, number_in(product, q.type), number_in(in.c, q.type))};
  }
  return carrying_sum(q.type, product, in.c, in.d);
}

Word multiply_add_24(const Qualifiers& q, const Inputs& in) {
  const Number whole = (number_in(in.a << 8, q.type) >> 8) * (number_in(in.b << 8, q.type) >> 8);
  const auto part = static_cast<Word>(q.has("hi") ? whole >> 16 : whole);
  return sum_of(q, number_in(part, q.type), number_in(in.c, q.type));
}

Word absolute_difference(const Qualifiers& q, const Inputs& in) {
  const Number difference = number_in(in.a, q.type) - number_in(in.b, q.type);
  return in.c + static_cast<Word>(difference < 0 ? -difference : difference);
}

// The ISA leaves the result of a division by zero open.
Word int_div(const Qualifiers& q, const Inputs& in) {
  const Number divisor = number_in(in.b, q.type);
  return static_cast<Word>(divisor == 0 ? -1 : number_in(in.a, q.type) / divisor);
}

Word int_rem(const Qualifiers& q, const Inputs& in) {
  const Number divisor = number_in(in.b, q.type);
  return static_cast<Word>(divisor == 0 ? -1 : number_in(in.a, q.type) % divisor);
}

Word int_abs(const Qualifiers& q, const Inputs& in) {
  return number_in(in.a, q.type) < 0 ? -in.a : in.a;
}

Word int_neg(const Qualifiers&, const Inputs& in) { return -in.a; }

template <bool greatest>
Word int_extremum(const Qualifiers& q, const Inputs& in) {
  const Number left = number_in(in.a, q.type);
  const Number right = number_in(in.b, q.type);
  const Number winner = greatest ? std::max(left, right) : std::min(left, right);
  return q.has("relu") && winner < 0 ? 0 : static_cast<Word>(winner);
}

Word count_ones(const Qualifiers& q, const Inputs& in) {
  return std::popcount(truncated(in.a, q.type));
}

Word leading_zeros(const Qualifiers& q, const Inputs& in) {
  return width_of(q.type) - std::bit_width(truncated(in.a, q.type));
}

Outputs find_top_bit(const Qualifiers& q, const Inputs& in) {
  const Word bits = truncated(number_in(in.a, q.type) < 0 ? ~in.a : in.a, q.type);
  const Word length = std::bit_width(bits);
  return {bits == 0 ? UINT32_MAX : q.has("shiftamt") ? width_of(q.type) - length : length - 1};
}

Word find_nth_bit(const Qualifiers&, const Inputs& in) {
  const Number offset = number_in(in.c, Type::s32);
  Word position = truncated(in.b, Type::u32);
  if (offset == 0) {
    return position < 32 && (in.a >> position & 1) != 0 ? position : UINT32_MAX;
  }
  for (Number left = offset < 0 ? -offset : offset; position < 32;
       position += offset < 0 ? -1 : 1) {
    left -= in.a >> position & 1;
    if (left == 0) {
      return position;
    }
  }
  return UINT32_MAX;
}

Word reverse_bits(const Qualifiers& q, const Inputs& in) {
  Word reversed = 0;
  for (int bit = 0; bit < width_of(q.type); ++bit) {
    reversed = reversed << 1 | (in.a >> bit & 1);
  }
  return reversed;
}

/// The low `length` bits of `number`, extended as `type` would be.
Word low_field(Number number, int length, Type type) {
  const auto mask = static_cast<Word>(low_bits(length));
  const bool negative = is_signed(type) && length > 0 && (number >> std::min(length - 1, 127) & 1);
  return negative ? static_cast<Word>(number) | ~mask : static_cast<Word>(number) & mask;
}

Word extract_field(const Qualifiers& q, const Inputs& in) {
  return low_field(number_in(in.a, q.type) >> std::min<Word>(in.b & 0xFF, 127),
                   static_cast<int>(in.c & 0xFF), q.type);
}

Word insert_field(const Qualifiers&, const Inputs& in) {
  const Word position = std::min<Word>(in.c & 0xFF, 64);
  const Bits mask = low_bits(static_cast<int>(in.d & 0xFF)) << position;
  return static_cast<Word>((in.b & ~mask) | (Bits{in.a} << position & mask));
}

int bit_count(const Qualifiers& q, Word count) {
  return static_cast<int>(q.has("clamp") ? std::min<Word>(count & UINT32_MAX, 32) : count & 31);
}

Word extend_field(const Qualifiers& q, const Inputs& in) {
  return low_field(in.a, bit_count(q, in.b), q.type);
}

Word bit_mask(const Qualifiers& q, const Inputs& in) {
  return static_cast<Word>(low_bits(bit_count(q, in.b)) << bit_count(q, in.a));
}

template <int terms>
Word dot_product(const Qualifiers& q, const Inputs& in) {
  constexpr int width = 32 / terms;
  const Word bytes = q.has("hi") ? in.b >> 16 : in.b;
  Word sum = in.c;
  for (int i = 0; i < terms; ++i) {
    sum += low_field(in.a >> (width * i), width, q.type) *
           low_field(bytes >> (8 * i), 8, q.source_type);
  }
  return sum;
}

Word bits_and(const Qualifiers&, const Inputs& in) { return in.a & in.b; }
Word bits_or(const Qualifiers&, const Inputs& in) { return in.a | in.b; }
Word bits_xor(const Qualifiers&, const Inputs& in) { return in.a ^ in.b; }
Word bits_not(const Qualifiers&, const Inputs& in) { return ~in.a; }
Word is_zero_word(const Qualifiers& q, const Inputs& in) { return truncated(in.a, q.type) == 0; }
Word select_by_predicate(const Qualifiers&, const Inputs& in) { return in.c & 1 ? in.a : in.b; }

Word look_up_bits(const Qualifiers&, const Inputs& in) {
  Word result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((in.d >> row & 1) != 0) {
      result |= (row & 4 ? in.a : ~in.a) & (row & 2 ? in.b : ~in.b) & (row & 1 ? in.c : ~in.c);
    }
  }
  return result;
}

Word shift_left(const Qualifiers&, const Inputs& in) {
  return static_cast<Word>(Bits{in.a} << std::min<Word>(in.b & UINT32_MAX, 64));
}

Word shift_right(const Qualifiers& q, const Inputs& in) {
  return static_cast<Word>(number_in(in.a, q.type) >> std::min<Word>(in.b & UINT32_MAX, 64));
}

Word joined(const Inputs& in) { return in.b << 32 | (in.a & UINT32_MAX); }

Word funnel_shift(const Qualifiers& q, const Inputs& in) {
  const int count = bit_count(q, in.c);
  return q.has("l") ? joined(in) << count >> 32 : joined(in) >> count;
}

/// Which source byte goes to byte `to`. Its fourth bit asks for the byte's sign.
Word byte_selector(const Qualifiers& q, Word control, Word to) {
  const Word low = control & 3;
  if (q.has("f4e b4e")) {
    return (q.has("f4e") ? low + to : low - to) & 7;
  }
  if (q.has("ecl ecr")) {
    return q.has("ecl") ? std::max(low, to) : std::min(low, to);
  }
  if (q.has("rc8 rc16")) {
    return q.has("rc8") ? low : 2 * (low & 1) + (to & 1);
  }
  return control >> (4 * to) & 15;
}

Word permute_bytes(const Qualifiers& q, const Inputs& in) {
  Word result = 0;
  for (Word to = 0; to < 4; ++to) {
    const Word selector = byte_selector(q, in.c, to);
    const Word byte = joined(in) >> (8 * (selector & 7)) & 0xFF;
    result |= (selector < 8 ? byte : (byte >> 7) * 0xFF) << (8 * to);
  }
  return result;
}

constexpr Types whole_numbers = "u16 u32 u64 s16 s32 s64";
constexpr Types packed_numbers = "u16x2 s16x2";
constexpr Types long_numbers = "u32 u64 s32 s64";
constexpr Types bit_strings = "b16 b32 b64";

constexpr auto integer_rows = std::to_array<Arithmetic>({
    {"add", whole_numbers | packed_numbers, "sat", 2, elementwise<int_add>},
    {"sub", whole_numbers, "sat", 2, elementwise<int_sub>},
    {"add", long_numbers, "cc", 2, add_with_carry},
    {"addc", long_numbers, "cc", 2, add_with_carry},
    {"sub", long_numbers, "cc", 2, sub_setting_carry},
    {"subc", long_numbers, "cc", 2, sub_with_carry},
    {"mul", whole_numbers, "lo hi wide", 2, multiply_add},
    {"mad", whole_numbers, "lo hi wide sat cc", 3, multiply_add},
    {"madc", long_numbers, "lo hi cc", 3, multiply_add},
    {"mul24", "u32 s32", "lo hi", 2, elementwise<multiply_add_24>},
    {"mad24", "u32 s32", "lo hi sat", 3, elementwise<multiply_add_24>},
    {"sad", whole_numbers, "", 3, elementwise<absolute_difference>},
    {"div", whole_numbers, "", 2, elementwise<int_div>},
    {"rem", whole_numbers, "", 2, elementwise<int_rem>},
    {"abs", "s16 s32 s64", "", 1, elementwise<int_abs>},
    {"neg", "s16 s32 s64", "", 1, elementwise<int_neg>},
    {"min", whole_numbers | packed_numbers, "relu", 2, elementwise<int_extremum<false>>},
    {"max", whole_numbers | packed_numbers, "relu", 2, elementwise<int_extremum<true>>},
    {"popc", "b32 b64", "", 1, elementwise<count_ones>},
    {"clz", "b32 b64", "", 1, elementwise<leading_zeros>},
    {"bfind", long_numbers, "shiftamt", 1, find_top_bit},
    {"fns", "b32", "", 3, elementwise<find_nth_bit>},
    {"brev", "b32 b64", "", 1, elementwise<reverse_bits>},
    {"bfe", long_numbers, "", 3, elementwise<extract_field>},
    {"bfi", "b32 b64", "", 4, elementwise<insert_field>},
    {"szext", "u32 s32", "clamp wrap", 2, elementwise<extend_field>},
    {"bmsk", "b32", "clamp wrap", 2, elementwise<bit_mask>},
    {"dp4a", "u32 s32", "", 3, elementwise<dot_product<4>>, "u32 s32"},
    {"dp2a", "u32 s32", "lo hi", 3, elementwise<dot_product<2>>, "u32 s32"},
    {"and", bit_strings | "pred", "", 2, elementwise<bits_and>},
    {"or", bit_strings | "pred", "", 2, elementwise<bits_or>},
    {"xor", bit_strings | "pred", "", 2, elementwise<bits_xor>},
    {"not", bit_strings | "pred", "", 1, elementwise<bits_not>},
    {"cnot", bit_strings, "", 1, elementwise<is_zero_word>},
    {"lop3", "b32", "", 4, elementwise<look_up_bits>},
    {"shl", bit_strings, "", 2, elementwise<shift_left>},
    {"shr", bit_strings | whole_numbers, "", 2, elementwise<shift_right>},
    {"shf", "b32", "l r clamp wrap", 3, elementwise<funnel_shift>},
    {"prmt", "b32", "f4e b4e rc8 ecl ecr rc16", 3, elementwise<permute_bytes>},
    {"selp", bit_strings | whole_numbers | "f32 f64", "", 3, elementwise<select_by_predicate>},
});

}  // namespace

std::span<const Arithmetic> integer_arithmetic() { return integer_rows; }

}  // namespace atomverify::ptx
