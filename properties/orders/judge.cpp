#include "orders/judge.hpp"

#include <algorithm>

#include "oracle/oracle.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// A store that tells what it replaced is an exchange.
bool only_stores(const Step& step) {
  return step.operation == Operation::store && step.form != Form::old_value;
}

/// A scenario as a program of the axioms, whose values are places in a list.
class LitmusProgram {
 public:
  /// With `imposed`, every step has that order.
  LitmusProgram(const Scenario& scenario, std::optional<MemoryOrder> imposed)
      : scenario_(scenario) {
    program_.threads.resize(static_cast<std::size_t>(scenario.threads()));
    for (const Step& step : scenario.steps) {
      program_.threads[step.thread].code.push_back(
          instruction_for(step, imposed.value_or(step.order)));
    }
  }
  LitmusProgram(const LitmusProgram&) = delete;
  LitmusProgram& operator=(const LitmusProgram&) = delete;

  std::optional<axioms::Axiom> objection_to(const Outcome& outcome, axioms::Model model) {
    return axioms::broken_axiom(
        program_, model, [&](const axioms::Result& result) { return gives(result, outcome); });
  }

 private:
  axioms::Value value_of(Bits bits) {
    if (std::ranges::count(values_, bits) == 0) {
      values_.push_back(bits);
    }
    return static_cast<axioms::Value>(std::ranges::find(values_, bits) - values_.begin());
  }

  int location_of(Cell cell) {
    if (std::ranges::count(cells_, cell) == 0) {
      cells_.push_back(cell);
      program_.initial.push_back(value_of(cell.read(scenario_.initial)));
    }
    return static_cast<int>(std::ranges::find(cells_, cell) - cells_.begin());
  }

  axioms::Instruction instruction_for(const Step& step, MemoryOrder order) {
    if (step.operation == Operation::fence) {
      return axioms::fence(order);
    }
    const int location = location_of(step.cell());
    if (step.operation == Operation::load) {
      return axioms::load(location, order);
    }
    if (only_stores(step)) {
      return axioms::store(location, value_of(step.operands.a), order);
    }
    // An update that changes nothing is free not to write.
    const auto effect = [this, &step](axioms::Value old) {
      const axioms::Value stored = value_of(textbook_effect(step, values_[old]).stored);
      return stored == old ? std::nullopt : std::optional(stored);
    };
    axioms::Instruction update = axioms::update(location, effect, order);
    update.may_fail = step.operation == Operation::cas_weak;
    return update;
  }

  [[nodiscard]] bool gives(const axioms::Result& result, const Outcome& outcome) const {
    for (std::size_t location = 0; location < cells_.size(); ++location) {
      if (cells_[location].read(outcome.final) != values_[result.final[location]]) {
        return false;
      }
    }
    for (std::size_t i = 0; i < scenario_.steps.size(); ++i) {
      const Step& step = scenario_.steps[i];
      if (step.operation == Operation::fence || only_stores(step)) {
        continue;
      }
      const Bits old = values_[result.reads[i]];
      const Effect effect = textbook_effect(step, old);
      const Reply failure = reply_for(step, old, {old, false});
      const bool may_have_failed = !result.wrote[i] && step.operation == Operation::cas_weak;
      const bool took_effect = result.wrote[i] || effect.stored == old;
      if (!(took_effect && outcome.replies[i] == reply_for(step, old, effect)) &&
          !(may_have_failed && outcome.replies[i] == failure)) {
        return false;
      }
    }
    return true;
  }

  const Scenario& scenario_;
  axioms::Program program_;
  std::vector<Cell> cells_;
  std::vector<Bits> values_;
};

}  // namespace

std::optional<axioms::Axiom> forbidding_axiom(const Scenario& litmus, const Outcome& outcome) {
  using axioms::Model;
  const Litmus& test = litmus.litmus.value();
  LitmusProgram claimed(litmus,
                        test.is_control ? std::optional(MemoryOrder::seq_cst) : std::nullopt);
  const std::optional<axioms::Axiom> axiom = claimed.objection_to(outcome, Model::cxx20);
  if (!axiom || LitmusProgram(litmus, MemoryOrder::relaxed).objection_to(outcome, Model::cxx20)) {
    return std::nullopt;
  }
  return test.on_ptx ? claimed.objection_to(outcome, Model::ptx) : axiom;
}

bool is_permitted(const Scenario& scenario, const Outcome& outcome) {
  return scenario.litmus ? !forbidding_axiom(scenario, outcome)
                         : has_serial_order(scenario, outcome);
}

}  // namespace atomverify
