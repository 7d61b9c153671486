#include "generators/suitability.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "generators/custom_values.hpp"
#include "model/contract.hpp"
#include "model/fields.hpp"
#include "oracle/oracle.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

template <class T>
bool integer_step_is_defined(Operation operation, T old, T operand) {
  if constexpr (std::is_signed_v<T>) {
    T result{};
    switch (operation) {
      case Operation::add: return !__builtin_add_overflow(old, operand, &result);
      case Operation::mul: return !__builtin_mul_overflow(old, operand, &result);
      case Operation::inc: return old != std::numeric_limits<T>::max();
      case Operation::dec: return old != std::numeric_limits<T>::min();
      // Subtraction is often written as the addition of the negated operand.
      case Operation::sub:
        return operand != std::numeric_limits<T>::min() &&
               !__builtin_sub_overflow(old, operand, &result);
      // Signed wrapping counters are often built on the unsigned instruction.
      case Operation::inc_wrap:
      case Operation::dec_wrap: return old >= 0 && operand >= 0;
      default: break;
    }
  }
  return true;
}

template <class T>
bool is_signalling(T value) {
  const Bits quiet_bit = Bits{1} << (std::numeric_limits<T>::digits - 2);
  return std::isnan(value) && (to_bits(value) & quiet_bit) == 0;
}

/// The exponent of the lowest set bit of a finite number other than zero.
int lowest_exponent(double value) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const auto significand =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), digits));
  return exponent - digits + std::countr_zero(significand);
}

/// Whether every partial sum of `old` and the addends of its cell, in any grouping, is exact.
template <class T>
bool sums_are_exact(const Scenario& scenario, const Step& step, T old) {
  double magnitude = 0;
  int quantum = std::numeric_limits<T>::max_exponent;
  const auto include = [&](T term) {
    if (std::isfinite(term) && term != 0) {
      magnitude += std::abs(term);
      quantum = std::min(quantum, lowest_exponent(term));
    }
  };
  include(old);
  for (const Step& other : scenario.steps) {
    if (is_sum(other.operation) && other.type == step.type && other.offset == step.offset) {
      include(operand_count(other.operation) == 0 ? T{1} : from_bits<T>(other.operands.a));
    }
  }
  return quantum >= std::numeric_limits<T>::min_exponent &&
         magnitude < std::numeric_limits<T>::max() &&
         magnitude < std::ldexp(1.0, quantum + std::numeric_limits<T>::digits);
}

/// Whether sums that are rounded still give the same in any grouping: the step's is the only one on
/// its cell, or there is one other, and it does not matter whether their addends are summed first.
template <class T>
bool grouping_is_moot(const Scenario& scenario, const Step& step, T old) {
  std::vector<T> addends;
  for (const Step& other : scenario.steps) {
    if (is_sum(other.operation) && other.type == step.type && other.offset == step.offset) {
      addends.push_back(stored_value(other.operation, T{}, from_bits<T>(other.operands.a), T{}));
    }
  }
  if (addends.size() != 2) {
    return addends.size() == 1;
  }
  const T a = addends[0];
  const T b = addends[1];
  const T both = a + b;
  return both - a == b && both - b == a && (old + a) + b == old + both &&
         (old + b) + a == old + both && std::isnormal(both) && std::isnormal(old + both);
}

template <class T>
bool product_is_exact(T old, T factor) {
  if (!std::isfinite(old) || !std::isfinite(factor) || old == 0 || factor == 0) {
    return true;
  }
  const auto product = static_cast<T>(old * factor);
  return std::isfinite(product) && std::abs(product) >= std::numeric_limits<T>::min() &&
         std::fma(double{old}, double{factor}, -double{product}) == 0;
}

bool is_ordinary(const Custom& custom, Bits value, double limit) {
  bool ordinary = true;
  for_each_field(custom, value, [&](const Field& field, Bits part) {
    ordinary = ordinary && is_ordinary(field, part, limit);
  });
  return ordinary;
}

/// A pointer that is moved is not null, and stays among the addresses that a program can have.
bool stays_an_address(const Step& step, Bits old) {
  const auto distance = static_cast<double>(from_bits<std::int64_t>(step.operands.a)) *
                        static_cast<double>(step.custom->element_size);
  const double moved =
      static_cast<double>(old) + (step.operation == Operation::add ? distance : -distance);
  return old != 0 && moved > 0 && moved < std::ldexp(1.0, address_bits);
}

bool custom_step_is_defined(const Step& step, Bits old) {
  const Custom& custom = *step.custom;
  if (moves_pointer(step)) {
    return stays_an_address(step, old);
  }
  const bool any_size = !is_user_defined(step.operation) || custom.meaning.checks_its_domain;
  const double limit = any_size ? std::numeric_limits<double>::max() : 1 << 12;
  if (!is_ordinary(custom, old, limit) || !is_ordinary(custom, step.operands.a, limit) ||
      !is_ordinary(custom, step.operands.b, limit)) {
    return false;
  }
  const std::optional<Bits> result = is_user_defined(step.operation) ? user_result(step, old) : old;
  return result && is_ordinary(custom, *result, limit);
}

class OrderWalk {
 public:
  explicit OrderWalk(const Scenario& scenario)
      : scenario_(scenario),
        company_(company_in(scenario)),
        mixed_(mixes_types(scenario)),
        order_(scenario) {}

  [[nodiscard]] bool stays_portable(StepSet left, Bits block) const {
    for (std::size_t i = 0; i < scenario_.steps.size(); ++i) {
      const StepSet self = StepSet{1} << i;
      if (!order_.may_go_next(i, left)) {
        continue;
      }
      const Step& step = scenario_.steps[i];
      const Bits old = step.cell().read(block);
      if (step.custom != nullptr
              ? step.coding != scenario_.steps.front().coding || !custom_step_is_defined(step, old)
              : !with_type(step.type,
                           [&]<class T>(T) { return allows(step, from_bits<T>(old)); })) {
        return false;
      }
      for (const Effect effect : permitted_effects(step, old, company_)) {
        if (!stays_portable(left & ~self, step.cell().write(block, effect.stored))) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  template <Integer T>
  [[nodiscard]] bool allows(const Step& step, T old) const {
    return integer_step_is_defined(step.operation, old, from_bits<T>(step.operands.a));
  }

  template <Float T>
  [[nodiscard]] bool allows(const Step& step, T old) const {
    const T operand = from_bits<T>(step.operands.a);
    for (const T value : {old, operand, from_bits<T>(step.operands.b)}) {
      const bool is_free = company_ == Company::racing && is_subnormal(step.type, to_bits(value));
      if (is_signalling(value) || is_free || (mixed_ && std::isnan(value))) {
        return false;
      }
    }
    // Libraries round 16-bit floats to the nearest, or by cutting bits off.
    if (company_ == Company::alone && !mixed_ && sizeof(T) > 2) {
      return true;
    }
    if constexpr (sizeof(T) > 2) {
      if (!mixed_ && is_sum(step.operation) && grouping_is_moot(scenario_, step, old)) {
        return true;
      }
    }
    if ((is_sum(step.operation) && !sums_are_exact(scenario_, step, old)) ||
        (step.operation == Operation::mul && !product_is_exact(old, operand))) {
      return false;
    }
    return !mixed_ || has_one_result(step, to_bits(old));
  }

  /// Apart from the spurious failure of a weak CAS, which the oracle follows on any type.
  [[nodiscard]] bool has_one_result(Step step, Bits old) const {
    if (step.operation == Operation::cas_weak) {
      step.operation = Operation::cas;
    }
    const Effects effects = permitted_effects(step, old, company_);
    return effects.size() == 1 && !effects.any_nan;
  }

  const Scenario& scenario_;
  Company company_;
  bool mixed_;
  ProgramOrder order_;
};

bool can_go_wrong(const Step& step) {
  return step.custom != nullptr || is_float(step.type) ||
         (is_signed(step.type) && (is_arithmetic(step.operation) || is_wrapping(step.operation)));
}

}  // namespace

bool is_portable(const Scenario& scenario) {
  return std::ranges::none_of(scenario.steps, can_go_wrong) ||
         OrderWalk(scenario).stays_portable((StepSet{1} << scenario.steps.size()) - 1,
                                            scenario.initial);
}

bool would_show(const Scenario& scenario, std::size_t suspect, Writing writing) {
  const Step& slow = scenario.steps.at(suspect);
  const Step& quick = scenario.steps.at(1 - suspect);
  const Control control = control_for(slow, quick);
  const Cell cell = slow.cell();

  const Bits old = cell.read(scenario.initial);
  const Effect effect = textbook_effect(slow, old);
  const bool only_reads =
      slow.operation == Operation::load || (is_cas(slow.operation) && !effect.swapped);
  const bool writes = !only_reads && (effect.stored != old || writing == Writing::always);
  if (slow.entry == bystander || (!writes && control != Control::wide_write)) {
    return false;
  }

  Bits block = scenario.initial;
  if (control == Control::two_steps) {
    block = cell.write(block, ~effect.stored);
  }
  const Bits found = quick.cell().read(block);
  const Effect intrusion = textbook_effect(quick, found);
  block = quick.cell().write(block, intrusion.stored);
  switch (control) {
    case Control::lost_update: block = cell.write(block, effect.stored); break;
    case Control::two_steps: block ^= cell.mask(); break;
    case Control::wide_write: block = cell.write(scenario.initial, effect.stored); break;
  }

  Outcome outcome{std::vector<Reply>(2), block};
  outcome.replies[suspect] = reply_for(slow, old, effect);
  outcome.replies[1 - suspect] = reply_for(quick, found, intrusion);
  return !has_serial_order(scenario, outcome);
}

}  // namespace atomverify
