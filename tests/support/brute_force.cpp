#include "support/brute_force.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace atomverify::testing {
namespace {

template <class T>
T next_value(Operation operation, T old, T a) {
  if constexpr (Integer<T>) {
    const auto x = static_cast<Bits>(old);  // NOLINT(bugprone-signed-char-misuse)
    const auto y = static_cast<Bits>(a);    // NOLINT(bugprone-signed-char-misuse)
    switch (operation) {
      case Operation::bit_and: return static_cast<T>(x & y);
      case Operation::bit_or: return static_cast<T>(x | y);
      case Operation::bit_xor: return static_cast<T>(x ^ y);
      case Operation::mul: return static_cast<T>(x * y);
      case Operation::inc_wrap: return old < a ? static_cast<T>(x + 1) : T{0};
      case Operation::dec_wrap: return old != 0 && old <= a ? static_cast<T>(x - 1) : a;
      default: break;
    }
  }
  switch (operation) {
    case Operation::add: return static_cast<T>(old + a);
    case Operation::sub: return static_cast<T>(old - a);
    case Operation::mul: return static_cast<T>(old * a);
    case Operation::min: return std::min(old, a);
    case Operation::max: return std::max(old, a);
    case Operation::inc: return static_cast<T>(old + 1);
    case Operation::dec: return static_cast<T>(old - 1);
    case Operation::exch:
    case Operation::store: return a;
    default: return old;
  }
}

template <class T>
Reply perform(const Step& step, unsigned char* cell, bool fails_spuriously) {
  T old{};
  T a{};
  T next{};
  std::memcpy(&old, cell, sizeof(T));
  std::memcpy(&a, &step.operands.a, sizeof(T));
  const bool swaps = old == a && (step.operation == Operation::cas ||
                                  (step.operation == Operation::cas_weak && !fails_spuriously));
  if (swaps) {
    std::memcpy(&next, &step.operands.b, sizeof(T));
  } else {
    next = next_value(step.operation, old, a);
  }
  std::memcpy(cell, &next, sizeof(T));

  Reply reply;
  if (step.form != Form::nothing && step.form != Form::swapped) {
    std::memcpy(&reply.value, step.form == Form::new_value ? &next : &old, sizeof(T));
  }
  reply.swapped = swaps && (step.form == Form::swapped || step.form == Form::swapped_and_seen);
  return reply;
}

bool keeps_program_order(const Scenario& scenario, const std::vector<std::size_t>& order) {
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = i + 1; j < order.size(); ++j) {
      const Step& early = scenario.steps[order[i]];
      const Step& late = scenario.steps[order[j]];
      if (order[i] > order[j] && early.thread == late.thread &&
          (early.cell().mask() & late.cell().mask()) != 0) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

std::vector<Outcome> brute_force_outcomes(const Scenario& scenario) {
  const std::size_t size = scenario.steps.size();
  unsigned weak = 0;
  for (std::size_t i = 0; i < size; ++i) {
    weak |= scenario.steps[i].operation == Operation::cas_weak ? 1U << i : 0;
  }
  std::vector<Outcome> outcomes;
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  do {
    for (unsigned failing = 0; failing <= weak && keeps_program_order(scenario, order); ++failing) {
      if ((failing & ~weak) != 0) {
        continue;
      }
      Outcome outcome{std::vector<Reply>(size), scenario.initial};
      for (const std::size_t i : order) {
        const Step& step = scenario.steps[i];
        auto* cell = reinterpret_cast<unsigned char*>(&outcome.final) + step.offset;
        outcome.replies[i] = with_type(
            step.type, [&]<class T>(T) { return perform<T>(step, cell, (failing >> i & 1) != 0); });
      }
      if (std::ranges::find(outcomes, outcome) == outcomes.end()) {
        outcomes.push_back(outcome);
      }
    }
  } while (std::ranges::next_permutation(order).found);
  return outcomes;
}

}  // namespace atomverify::testing
