#include "ptx/warp.hpp"

namespace atomverify::ptx {
namespace {

template <class Action>
void for_each_bit(std::uint64_t bits, Action action) {
  for (; bits != 0; bits &= bits - 1) {
    action(static_cast<unsigned>(std::countr_zero(bits)));
  }
}

Response vote_among(const Qualifiers& qualifiers, Lanes present, Lanes agreeing, bool own) {
  const Lanes ayes = own ? agreeing : present & ~agreeing;
  if (qualifiers.has("all any")) {
    return {qualifiers.has("all") ? ayes == present : ayes != 0};
  }
  return {qualifiers.has("uni") ? Lanes{agreeing == present} : ayes};
}

}  // namespace

Lanes lanes_beside(const WarpEvents& warp, unsigned lane) {
  Lanes lanes = 0;
  for (unsigned other = 0; other < warp_size; ++other) {
    if (warp[other] != nullptr && warp[other]->instruction == warp[lane]->instruction) {
      lanes |= 1U << other;
    }
  }
  return lanes;
}

Attendance attendance_of(const WarpEvents& warp, unsigned lane) {
  const Event& own = *warp[lane];
  Attendance attendance;
  for_each_bit(own.mask, [&](unsigned other) {
    if (const Event* event = warp[other]) {
      const bool present = event->kind == EventKind::collective && event->mask == own.mask &&
                           event->instruction->opcode == own.instruction->opcode &&
                           event->instruction->qualifiers == own.instruction->qualifiers;
      (present ? attendance.present : attendance.awaited) |= 1U << other;
    }
  });
  return attendance;
}

std::optional<unsigned> shuffle_source(const Event& shuffle, unsigned lane) {
  const Qualifiers& mode = shuffle.instruction->qualifiers;
  const auto operand = static_cast<unsigned>(shuffle.control & 31);
  const auto clamp = static_cast<unsigned>(shuffle.control >> 32 & 31);
  const auto segment_mask = static_cast<unsigned>(shuffle.control >> 40 & 31);
  const unsigned first = lane & segment_mask;
  const unsigned bound = first | (clamp & ~segment_mask);
  if (mode.has("up")) {
    return lane >= bound + operand ? std::optional(lane - operand) : std::nullopt;
  }
  const unsigned source = mode.has("down")   ? lane + operand
                          : mode.has("bfly") ? lane ^ operand
                                             : first | (operand & ~segment_mask);
  return source <= bound ? std::optional(source) : std::nullopt;
}

Response collective_response(const WarpEvents& warp, Lanes present, unsigned lane) {
  const Event& own = *warp[lane];
  const Qualifiers& qualifiers = own.instruction->qualifiers;
  const auto leader = static_cast<unsigned>(std::countr_zero(present));
  const auto agreeing = [&] {
    Lanes lanes = 0;
    for_each_bit(present,
                 [&](unsigned other) { lanes |= Lanes{warp[other]->value == own.value} << other; });
    return lanes;
  };
  switch (own.instruction->opcode) {
    case Opcode::shuffle: {
      const std::optional<unsigned> source = shuffle_source(own, lane);
      const unsigned from = source.value_or(lane);
      // The ISA leaves open what an absent lane gives.
      return {(present >> from & 1) != 0 ? warp[from]->value : fresh_bits & UINT32_MAX,
              source.has_value()};
    }
    case Opcode::vote: return vote_among(qualifiers, present, agreeing(), own.value != 0);
    case Opcode::match: {
      const Lanes same = agreeing();
      return {qualifiers.has("any") || same == present ? same : 0, same == present};
    }
    case Opcode::reduce: {
      Bits total = warp[leader]->value;
      for_each_bit(present & (present - 1),
                   [&](unsigned other) { total = combine(qualifiers, total, warp[other]->value); });
      return {total};
    }
    case Opcode::elect: return {leader, lane == leader};
    default: return {};
  }
}

}  // namespace atomverify::ptx
