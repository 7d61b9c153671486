#include "oracle/semantics.hpp"

#include <algorithm>
#include <cmath>

#include "model/fields.hpp"
#include "model/frame.hpp"

namespace atomverify {
namespace {

template <class T>
bool subnormal(T value) {
  if constexpr (Float<T>) {
    return value != 0 && std::abs(value) < std::numeric_limits<T>::min();
  }
  return false;
}

template <class T>
T flushed(T value) {
  return subnormal(value) ? static_cast<T>(std::copysign(0.0, static_cast<double>(value))) : value;
}

template <class T>
void add_zeros(Effects& effects) {
  effects.add({to_bits(T{0}), false});
  effects.add({to_bits(-T{0}), false});
}

template <class T>
void add_arithmetic(Effects& effects, Operation operation, T old, T operand, Company company) {
  const bool any_subnormal_input = subnormal(old) || subnormal(operand);
  const bool zero_sign_is_free =
      any_subnormal_input || (is_sum(operation) && company == Company::racing);
  for (const T left : {old, flushed(old)}) {
    for (const T right : {operand, flushed(operand)}) {
      const T result = stored_value(operation, left, right, T{});
      effects.add({to_bits(result), false});
      effects.any_nan |= std::isnan(result);
      if (subnormal(result) || (result == 0 && zero_sign_is_free)) {
        add_zeros<T>(effects);
      }
    }
  }
  // The x87 rounds to its own precision, and again when it stores. Only for a double can that
  // differ from rounding once.
  if constexpr (std::is_same_v<T, double>) {
    if (old != 0 && !effects.any_nan) {
      const long double addend = stored_value(operation, T{}, operand, T{});
      const long double wide =
          is_sum(operation) ? old + addend : old * static_cast<long double>(operand);
      effects.add({to_bits(static_cast<double>(wide)), false});
    }
  }
}

template <class T>
void add_extrema(Effects& effects, Operation operation, T old, T operand) {
  effects.any_nan = std::isnan(old) || std::isnan(operand);
  if (effects.any_nan || flushed(old) == flushed(operand)) {
    effects.add({to_bits(old), false});
    effects.add({to_bits(operand), false});
  }
  const auto winner = stored_value(operation, old, operand, T{});
  if (subnormal(winner) || (flushed(winner) == 0 && (subnormal(old) || subnormal(operand))) ||
      (effects.any_nan && subnormal(operand))) {
    add_zeros<T>(effects);
  }
}

template <class T>
void add_float_freedoms(Effects& effects, const Step& step, Bits old, Company company) {
  const T value = from_bits<T>(old);
  const T operand = from_bits<T>(step.operands.a);
  if (is_arithmetic(step.operation)) {
    add_arithmetic(effects, step.operation, value, operand, company);
  } else if (is_extremum(step.operation)) {
    add_extrema(effects, step.operation, value, operand);
  } else if (is_cas(step.operation)) {
    // The textbook effect compares values; this one compares bits.
    effects.add(old == step.operands.a ? Effect{step.operands.b, true} : Effect{old, false});
  }
}

bool is_zero(ValueType type, Bits value) { return (value & ~sign_bit(type)) == 0; }

/// Whether a float step that found `old` may report it as `seen`, which has other bits.
bool may_misreport(const Step& step, Bits old, Effect effect, Bits seen) {
  if (is_cas(step.operation)) {
    // A CAS by value that succeeds need not rewrite its caller's copy of the expected value.
    return effect.swapped && seen == step.operands.a;
  }
  if (!is_arithmetic(step.operation) && !is_extremum(step.operation)) {
    return false;
  }
  return (is_nan(step.type, old) && is_nan(step.type, seen)) ||
         (is_subnormal(step.type, old) && is_zero(step.type, seen));
}

/// A returned new value is often computed a second time, so it may take another freedom than the
/// stored one did.
bool is_permitted_result(const Step& step, Bits old, Bits value, Company company) {
  const Effects effects = permitted_effects(step, old, company);
  return (effects.any_nan && is_nan(step.type, value)) ||
         std::ranges::any_of(effects, [&](Effect effect) { return effect.stored == value; });
}

}  // namespace

void Effects::add(Effect effect) {
  const auto same = [&](Effect other) {
    return other.stored == effect.stored && other.swapped == effect.swapped;
  };
  if (std::none_of(begin(), end(), same)) {
    effects_.at(size_++) = effect;
  }
}

std::optional<Bits> user_result(const Step& step, Bits old) {
  const UserMeaning& meaning = step.custom->meaning;
  CallBytes call = call_bytes(step, step.operands, old);
  meaning.apply(meaning.closure, &call);
  return call.succeeded ? std::optional(value_of(step, call.value)) : std::nullopt;
}

Effect textbook_effect(const Step& step, Bits old) {
  if (is_user_defined(step.operation)) {
    return {user_result(step, old).value_or(old), false};
  }
  if (step.custom != nullptr) {
    return textbook_effect(on_integer(step), old);
  }
  return with_type(step.type, [&]<class T>(T) {
    const T value = from_bits<T>(old);
    const T a = from_bits<T>(step.operands.a);
    const T stored = stored_value(step.operation, value, a, from_bits<T>(step.operands.b));
    return Effect{to_bits(stored), is_cas(step.operation) && value == a};
  });
}

Effects permitted_effects(const Step& step, Bits old, Company company) {
  Effects effects;
  effects.add(textbook_effect(step, old));
  with_type(step.type, [&]<class T>(T) {
    if constexpr (Float<T>) {
      add_float_freedoms<T>(effects, step, old, company);
    }
  });
  if (may_fail_freely(step)) {
    effects.add({old, false});
  }
  return effects;
}

Reply reply_for(const Step& step, Bits old, Effect effect) {
  const Bits value = step.form == Form::new_value ? effect.stored : old;
  return {reveals_value(step.form) ? value : 0, reveals_swap(step.form) && effect.swapped};
}

bool reply_fits(const Step& step, Bits old, Effect effect, const Reply& reply, Company company) {
  const Reply exact = reply_for(step, old, effect);
  if (reply == exact) {
    return true;
  }
  if (reply.caller_damaged || reply.swapped != exact.swapped || !is_float(step.type) ||
      !reveals_value(step.form)) {
    return false;
  }
  if (step.form == Form::new_value) {
    return !is_cas(step.operation) && is_permitted_result(step, old, reply.value, company);
  }
  return may_misreport(step, old, effect, reply.value);
}

bool may_skip_write(Operation operation) { return is_cas(operation) || is_extremum(operation); }

bool is_sum(Operation operation) {
  return operation == Operation::add || operation == Operation::sub ||
         operation == Operation::inc || operation == Operation::dec;
}

bool is_arithmetic(Operation operation) { return is_sum(operation) || operation == Operation::mul; }

bool is_nan(ValueType type, Bits value) {
  return is_float(type) && std::isnan(as_double(type, value));
}

bool is_subnormal(ValueType type, Bits value) {
  return with_type(type, [&]<class T>(T) { return subnormal(from_bits<T>(value)); });
}

}  // namespace atomverify
