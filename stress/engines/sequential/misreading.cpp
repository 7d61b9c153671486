#include "engines/sequential/misreading.hpp"

#include <algorithm>

#include "oracle/oracle.hpp"

namespace atomverify {
namespace {

Bits left_by(Executor& executor, Step step, Bits old) {
  step.offset = 0;
  const Scenario scenario{old, {step}};
  return step.cell().read(executor.run_alone({&scenario, 1}, Pace::warmed).front().final);
}

/// Where `inc` or `dec` would wrap, if it is a counter that does. `wrong_on` is a value that it
/// got wrong.
Bits limit_of(Executor& executor, const Step& step, Bits wrong_on) {
  if (step.operation == Operation::dec) {
    return left_by(executor, step, 0);
  }
  Bits low = 0;
  for (Bits high = wrong_on; low < high;) {
    const Bits middle = low + (high - low) / 2;
    if (left_by(executor, step, middle) == 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

std::vector<Misreading> readings_of(Executor& executor, const Step& step, Bits wrong_on) {
  using enum Operation;
  std::vector<Misreading> readings;
  if (step.form == Form::old_value || step.form == Form::new_value) {
    readings.push_back(
        {step.form == Form::old_value ? Mechanism::returns_new : Mechanism::returns_old,
         step.operation});
  }
  if (is_cas(step.operation)) {
    readings.push_back({Mechanism::operands_swapped, step.operation});
  }
  if (is_float(step.type) || step.custom != nullptr) {
    return readings;
  }
  for (const auto& [plain, with_operand, wrapping] :
       {std::tuple(inc, add, inc_wrap), std::tuple(dec, sub, dec_wrap)}) {
    if (step.operation == wrapping) {
      readings.push_back({Mechanism::does_not_wrap, plain});
      readings.push_back({Mechanism::does_not_wrap, with_operand});
    } else if (step.operation == with_operand) {
      readings.push_back({Mechanism::wraps, wrapping});
    } else if (step.operation == plain) {
      // With a limit of 0 it would only clear the cell.
      if (const Bits limit = limit_of(executor, step, wrong_on); limit != 0) {
        readings.push_back({Mechanism::wraps, wrapping, limit});
      }
    }
  }
  return readings;
}

Scenario read_as(const Misreading& reading, EntryIndex entry, Scenario scenario) {
  for (Step& step : scenario.steps) {
    if (step.entry != entry) {
      continue;
    }
    step.operation = reading.operation;
    step.operands.a = reading.limit.value_or(step.operands.a);
    if (reading.mechanism == Mechanism::operands_swapped) {
      std::swap(step.operands.a, step.operands.b);
    } else if (reading.mechanism == Mechanism::returns_new && !step.result_unused) {
      step.form = Form::new_value;
    } else if (reading.mechanism == Mechanism::returns_old && !step.result_unused) {
      step.form = Form::old_value;
    }
  }
  return scenario;
}

}  // namespace

std::optional<Misreading> find_misreading(Executor& executor, const Witness& witness,
                                          std::vector<Scenario> scenarios) try {
  const Step& step = witness.scenario.steps.front();
  if (witness.kind != FindingKind::wrong_result || !witness.outcome || step.entry == bystander) {
    return std::nullopt;
  }
  std::vector<Misreading> readings =
      readings_of(executor, step, step.cell().read(witness.scenario.initial));
  const auto keep_those_that_fit = [&](const Scenario& scenario, const Outcome& outcome) {
    std::erase_if(readings, [&](const Misreading& reading) {
      return !has_serial_order(read_as(reading, step.entry, scenario), outcome);
    });
  };
  keep_those_that_fit(witness.scenario, *witness.outcome);
  scenarios.resize(readings.empty() ? 0 : scenarios.size());
  const std::vector<Outcome> outcomes = executor.run_alone(scenarios, Pace::warmed);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    keep_those_that_fit(scenarios[i], outcomes[i]);
  }
  return readings.empty() ? std::nullopt : std::optional(readings.front());
} catch (const Misbehaviour&) {
  return std::nullopt;
}

}  // namespace atomverify
