#include "probe/policy.hpp"

#include <algorithm>

#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// Half the least normal number.
Bits a_subnormal(ValueType type) {
  return with_type(type, []<class T>(T) { return to_bits(std::numeric_limits<T>::min()) / 2; });
}

struct Asked {
  Bits old;
  Operands operands;
};

std::vector<Asked> ask_about_subnormals(Operation operation, ValueType type) {
  const Bits tiny = a_subnormal(type);
  switch (operation) {
    case Operation::add:
    case Operation::sub:
    case Operation::max: return {{0, {tiny}}};
    case Operation::min: return {{0, {tiny | sign_bit(type)}}};
    case Operation::mul: return {{number_as(type, 1), {tiny}}};
    default: return {};
  }
}

std::vector<Asked> ask_about_floats(Policy policy, Operation operation, ValueType type) {
  const Bits one = number_as(type, 1);
  const Bits nan = quiet_nan(type);
  const Bits minus_zero = sign_bit(type);
  const bool extremum = is_extremum(operation);
  if (policy == Policy::nan_in_min_max && extremum) {
    return {{nan, {one}}, {one, {nan}}};
  }
  if (policy == Policy::signed_zeros && extremum) {
    const Bits winner = operation == Operation::min ? minus_zero : 0;
    return {{winner ^ minus_zero, {winner}}, {winner, {winner ^ minus_zero}}};
  }
  if (policy == Policy::nan_payloads && is_arithmetic(operation)) {
    return {{nan | 0x25, {operand_count(operation) == 1 ? one : 0}}};
  }
  if (policy == Policy::float_cas && operation == Operation::cas) {
    return {{minus_zero, {0, one}}, {nan, {nan, one}}};
  }
  return policy == Policy::subnormals ? ask_about_subnormals(operation, type)
                                      : std::vector<Asked>{};
}

Bits left_by(const Observation& seen) {
  return seen.scenario.steps.front().cell().read(seen.outcome.final);
}

/// Whether the call left what was there, or as good as.
bool kept_old(const Observation& seen) {
  const ValueType type = seen.scenario.steps.front().type;
  return left_by(seen) == seen.scenario.initial ||
         (is_nan(type, left_by(seen)) && is_nan(type, seen.scenario.initial));
}

/// By what each of two calls did.
Side one_of(const std::vector<Observation>& seen, Side both_kept, Side first_kept, Side second_kept,
            Side neither_kept) {
  if (kept_old(seen.at(0))) {
    return kept_old(seen.at(1)) ? both_kept : first_kept;
  }
  return kept_old(seen.at(1)) ? second_kept : neither_kept;
}

Side side_of(Policy policy, const std::vector<Observation>& seen) {
  const Step& step = seen.front().scenario.steps.front();
  const Bits old = seen.front().scenario.initial;
  const Bits left = left_by(seen.front());
  switch (policy) {
    case Policy::nan_in_min_max:
      return one_of(seen, Side::keeps_old, Side::nan, Side::number, Side::takes_operand);
    case Policy::signed_zeros:
      return one_of(seen, Side::keeps_old, Side::reversed, Side::ordered, Side::takes_operand);
    case Policy::float_cas: return one_of(seen, Side::other, Side::bits, Side::value, Side::other);
    case Policy::nan_payloads: return left == old ? Side::kept : Side::changed;
    case Policy::subnormals:
      if (left == textbook_effect(step, old).stored) {
        return Side::kept;
      }
      return as_double(step.type, left) == 0 ? Side::flushed : Side::other;
    case Policy::cas_padding: return left == old ? Side::compared : Side::ignored;
    case Policy::weak_cas: break;
  }
  return left == old ? Side::spurious : Side::reliable;
}

}  // namespace

std::string_view question_of(Policy policy) {
  switch (policy) {
    case Policy::nan_in_min_max: return "What do min and max make of a NaN and a number?";
    case Policy::signed_zeros: return "What do min and max make of -0.0 and 0.0?";
    case Policy::nan_payloads: return "Does arithmetic on a NaN keep its payload?";
    case Policy::subnormals: return "Are subnormal numbers kept, or flushed to zero?";
    case Policy::float_cas: return "Does a float CAS compare bits or values?";
    case Policy::cas_padding: return "Does a CAS on a struct compare its padding too?";
    case Policy::weak_cas: break;
  }
  static_assert(weak_cas_attempts == 10'000);
  return "Does a weak CAS ever fail for no reason, in 10,000 attempts alone?";
}

std::vector<Side> sides_of(Policy policy) {
  switch (policy) {
    case Policy::nan_in_min_max:
      return {Side::number, Side::nan, Side::keeps_old, Side::takes_operand};
    case Policy::signed_zeros:
      return {Side::ordered, Side::reversed, Side::keeps_old, Side::takes_operand};
    case Policy::nan_payloads: return {Side::kept, Side::changed};
    case Policy::subnormals: return {Side::kept, Side::flushed};
    case Policy::float_cas: return {Side::bits, Side::value};
    case Policy::cas_padding: return {Side::compared, Side::ignored};
    case Policy::weak_cas: break;
  }
  return {Side::reliable, Side::spurious};
}

std::vector<Scenario> questions_for(const Entries& entries, EntryIndex entry, Policy policy) {
  Step step = step_of(entries, entry, 0, 0);
  std::vector<Asked> asked;
  if (policy == Policy::weak_cas && step.operation == Operation::cas_weak) {
    asked.assign(weak_cas_attempts,
                 {number_for(step, 1), {number_for(step, 1), number_for(step, 2)}});
  } else if (policy == Policy::cas_padding && is_cas(step.operation) && step.custom != nullptr &&
             step.custom->is_padded) {
    step.coding.dirty_padding = true;
    asked.assign(step.operation == Operation::cas ? 1 : weak_cas_attempts,
                 {number_for(step, 1), {number_for(step, 1), number_for(step, 2)}});
  } else if (is_float(step.type)) {
    asked = ask_about_floats(policy, step.operation, step.type);
  }
  std::vector<Scenario> scenarios;
  for (const auto& [old, operands] : asked) {
    step.operands = operands;
    scenarios.push_back({old, {step}});
  }
  return scenarios;
}

Answer answer_from(Policy policy, std::vector<Observation> observations) {
  // Of many attempts, one failure tells of a weak CAS, and one success of its view of padding.
  if (policy == Policy::weak_cas || policy == Policy::cas_padding) {
    const auto telling = std::ranges::find(observations, policy == Policy::weak_cas, kept_old);
    observations = {telling == observations.end() ? observations.front() : *telling};
  }
  return {policy, side_of(policy, observations), observations};
}

}  // namespace atomverify
