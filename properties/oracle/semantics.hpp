// What one operation may do to a cell, with every freedom that platforms legitimately take.
#pragma once

#include <array>
#include <cstddef>

#include "model/scenario.hpp"

namespace atomverify {

/// In a race, partial sums may be regrouped, so a sum of zero may have either sign.
enum class Company : std::uint8_t { alone, racing };

inline Company company_in(const Scenario& scenario) {
  return scenario.threads() > 1 ? Company::racing : Company::alone;
}

struct Effect {
  Bits stored;
  /// For a CAS: whether it took place.
  bool swapped;
};

/// A small set of effects. The first is the textbook one.
class Effects {
 public:
  void add(Effect effect);
  [[nodiscard]] const Effect* begin() const { return effects_.data(); }
  [[nodiscard]] const Effect* end() const { return effects_.data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Whether each NaN among the effects stands for every NaN.
  bool any_nan = false;

 private:
  std::array<Effect, 8> effects_;
  std::size_t size_ = 0;
};

Effects permitted_effects(const Step& step, Bits old, Company company);

/// What an operation that the adapter defined stores. Empty outside its domain.
std::optional<Bits> user_result(const Step& step, Bits old);

/// The effect that the operation table, or the adapter's meaning, gives.
Effect textbook_effect(const Step& step, Bits old);

/// What the step's form reveals of `effect`.
Reply reply_for(const Step& step, Bits old, Effect effect);

/// Gives the step its textbook effect on the block.
inline Reply perform_by_the_book(const Step& step, Bits& block) {
  const Bits old = step.cell().read(block);
  const Effect effect = textbook_effect(step, old);
  block = step.cell().write(block, effect.stored);
  return reply_for(step, old, effect);
}

inline Bits block_after(const Step& step, Bits block) {
  return step.cell().write(block, textbook_effect(step, step.cell().read(block)).stored);
}

inline bool changes(const Step& step, Bits block) { return block_after(step, block) != block; }

/// Whether a step that found `old` and had `effect` may give `reply`.
bool reply_fits(const Step& step, Bits old, Effect effect, const Reply& reply, Company company);

/// Whether the step may be a mere read: a CAS that fails, a min or max that skips its write.
bool may_skip_write(Operation operation);

bool is_sum(Operation operation);
bool is_arithmetic(Operation operation);

bool is_nan(ValueType type, Bits value);
bool is_subnormal(ValueType type, Bits value);

}  // namespace atomverify
