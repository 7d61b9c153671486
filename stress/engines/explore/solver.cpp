#include "engines/explore/solver.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "generators/relations.hpp"

namespace atomverify {
namespace {

constexpr Bits no_gap_seen = ~Bits{0};

Bits sign_extended(ValueType type, Bits value) {
  return (value & sign_bit(type)) != 0 ? value | ~all_bits_of(type) : value & all_bits_of(type);
}

/// Counts up with the value, by one from each float to the next.
Bits rank_of(ValueType type, Bits value) {
  if (!is_float(type)) {
    return value;
  }
  return (value & sign_bit(type)) != 0 ? ~value & all_bits_of(type) : value | sign_bit(type);
}

Bits moved_by(ValueType type, Bits value, Bits ranks) {
  const Bits rank = (rank_of(type, value) + ranks) & all_bits_of(type);
  if (!is_float(type)) {
    return rank;
  }
  return (rank & sign_bit(type)) != 0 ? rank ^ sign_bit(type) : ~rank & all_bits_of(type);
}

/// An integer counts as signed.
double signed_number(ValueType type, Bits value) {
  return is_float(type)
             ? as_double(type, value)
             : static_cast<double>(static_cast<std::int64_t>(sign_extended(type, value)));
}

/// Adds the number and, since it may have been rounded, the values beside it.
void add_number(std::vector<Bits>& values, ValueType type, double number) {
  if (std::isfinite(number) && (is_float(type) || std::abs(number) < 0x1p63)) {
    const Bits nearest = is_float(type) ? from_double(type, number)
                                        : number_as(type, static_cast<std::int64_t>(number));
    values.insert(values.end(),
                  {nearest, moved_by(type, nearest, 1), moved_by(type, nearest, ~Bits{0})});
  }
}

/// What `now` should be for the sides to meet, if one of them derives from it in a simple way.
std::vector<Bits> guesses_for(ValueType type, Bits now, ValueType compared, Bits left, Bits right) {
  const Bits gap = sign_extended(compared, right - left);
  std::vector<Bits> guesses{right,
                            left,
                            now + gap,
                            now - gap,
                            now ^ left ^ right,
                            sign_extended(compared, right),
                            sign_extended(compared, left)};
  if (is_float(type) || is_float(compared)) {
    const double number = signed_number(type, now);
    const double from = signed_number(compared, left);
    const double to = signed_number(compared, right);
    for (const double guess : {to, from, number + (to - from), number - (to - from),
                               from == 0 ? to : number * to / from}) {
      add_number(guesses, type, guess);
    }
  }
  std::vector<Bits> distinct;
  for (const Bits guess : guesses) {
    const Bits cut = guess & all_bits_of(type);
    if (cut != now && std::ranges::count(distinct, cut) == 0) {
      distinct.push_back(cut);
    }
  }
  return distinct;
}

/// No compiler tells a comparison of 16 bytes whole, so its constant comes in halves.
void add_as_half(std::vector<Bits>& values, ValueType type, Bits half,
                 std::span<const Constant> constants) {
  if (type != ValueType::u128) {
    return;
  }
  values.insert(values.end(), {half << 64, half << 64 | low_bytes(8), half | low_bytes(8) << 64});
  for (const Constant& other : constants) {
    if (other.type == ValueType::u64) {
      values.push_back(half << 64 | other.bits);
    }
  }
}

int ones_in(Bits bits) {
  return std::popcount(static_cast<std::uint64_t>(bits)) +
         std::popcount(static_cast<std::uint64_t>(bits >> 64));
}

}  // namespace

Bits ScenarioValue::in(const Scenario& scenario) const {
  return operand != nullptr ? scenario.steps[step].operands.*operand : cell.read(scenario.initial);
}

Scenario ScenarioValue::changed(Scenario scenario, Bits value) const {
  value &= all_bits_of(type);
  if (operand != nullptr) {
    scenario.steps[step].operands.*operand = value;
    return scenario;
  }
  for (Step& each : scenario.steps) {
    if (stays_expected && operand_count(each.operation) == 2 && each.cell() == cell &&
        each.operands.a == cell.read(scenario.initial)) {
      each.operands.a = value;
    }
  }
  scenario.initial = cell.write(scenario.initial, value);
  return scenario;
}

std::vector<ScenarioValue> values_of(const Scenario& scenario) {
  std::vector<ScenarioValue> values;
  if (!std::ranges::all_of(scenario.steps, takes_any_value)) {
    return values;
  }
  const auto add_initial = [&](ValueType type, Cell cell, bool stays_expected) {
    if (std::ranges::none_of(values, [&](const ScenarioValue& each) {
          return each.cell == cell && each.stays_expected == stays_expected;
        })) {
      values.push_back({type, cell, stays_expected});
    }
  };
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    const int count = operand_count(step.operation);
    if (count == 2 && step.operands.a == step.cell().read(scenario.initial)) {
      add_initial(step.type, step.cell(), true);
    }
    if (count >= 1) {
      values.push_back({.type = step.type, .step = i, .operand = &Operands::a});
    }
    if (count == 2) {
      values.push_back({.type = step.type, .step = i, .operand = &Operands::b});
    }
    add_initial(step.type, step.cell(), false);
    // A narrow cell is often reached through its word.
    if (step.cell().size < 4) {
      add_initial(ValueType::u32, {step.offset / 4 * 4, 4}, false);
    }
  }
  return values;
}

Solver::Influence Solver::influence_of(std::size_t value, const Comparison& comparison) {
  for (std::size_t next = probes_.size(); next <= value; ++next) {
    const ScenarioValue& each = values_[next];
    const Bits now = each.in(scenario_);
    const Bits all = all_bits_of(each.type);
    probes_.emplace_back();
    // The small changes may keep to the path, and the large ones reach every mask.
    for (const Bits flipped : {Bits{1}, upper_half_bit(each.type), all >> 2, all}) {
      const std::span<const Comparison> seen = observe_(each.changed(scenario_, now ^ flipped));
      probes_.back().emplace_back(seen.begin(), seen.end());
    }
  }
  Influence influence = Influence::none;
  for (const std::vector<Comparison>& probe : probes_[value]) {
    if (std::ranges::count(probe, comparison.where, &Comparison::where) == 0) {
      influence = Influence::unknown;
    } else if (std::ranges::count(probe, comparison) == 0) {
      return Influence::some;
    }
  }
  return influence;
}

Bits Solver::gap_at(const ScenarioValue& value, Bits bits, const Goal& goal, Measure measure) {
  const ValueType type = goal.start.type;
  Bits least = no_gap_seen;
  for (const Comparison& seen : observe_(value.changed(scenario_, bits))) {
    if (seen.where != goal.start.where) {
      continue;
    }
    const Bits wanted = moved_by(type, seen.right, static_cast<Bits>(goal.excess));
    const Bits differing = (seen.left ^ wanted) & all_bits_of(type);
    const Bits ahead = rank_of(type, seen.left) - rank_of(type, wanted);
    least = std::min(
        least, measure == Measure::distance
                   ? std::min(ahead & all_bits_of(type), -ahead & all_bits_of(type))
                   : static_cast<Bits>(ones_in(
                         measure == Measure::differing_bits ? differing : differing | -differing)));
  }
  return least;
}

bool Solver::descend(const ScenarioValue& value, const Goal& goal, Measure measure) {
  const int width = 8 * size_of(value.type);
  Bits best = value.in(scenario_);
  Bits gap = gap_at(value, best, goal, measure);
  const auto improves = [&](Bits candidate) {
    const Bits now = gap_at(value, candidate, goal, measure);
    const bool better = now < gap;
    best = better ? candidate : best;
    gap = std::min(gap, now);
    return better;
  };
  for (int bit = 0; bit < width && gap != 0; ++bit) {
    if (measure != Measure::distance) {
      improves(best ^ Bits{1} << bit);
      continue;
    }
    // The scale may be far from even, so that one stride of a size is not enough.
    const Bits stride = Bits{1} << (width - 1 - bit);
    for (int strides = 0; strides < 3 && gap != 0; ++strides) {
      if (!improves(moved_by(value.type, best, stride)) &&
          !improves(moved_by(value.type, best, -stride))) {
        break;
      }
    }
  }
  return gap == 0;
}

bool Solver::solve(const Comparison& comparison, int excess, bool thorough) {
  const Goal goal{comparison, excess};
  const Bits wanted = moved_by(comparison.type, comparison.right, static_cast<Bits>(excess));
  bool solved = false;
  // Each value that can do it gives another scenario, as a sentinel in the cell or as an operand.
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const ScenarioValue& value = values_[i];
    const Influence influence = influence_of(i, comparison);
    const auto meets = [&](Bits guess) {
      return gap_at(value, guess, goal, Measure::differing_bits) == 0;
    };
    solved = (influence != Influence::none &&
              std::ranges::any_of(guesses_for(value.type, value.in(scenario_), comparison.type,
                                              comparison.left, wanted),
                                  meets)) ||
             solved;
  }
  for (const Influence least : {Influence::some, Influence::unknown}) {
    for (std::size_t i = 0; i < values_.size() && thorough && !solved; ++i) {
      solved = influence_of(i, comparison) == least &&
               (descend(values_[i], goal, Measure::differing_bits) ||
                descend(values_[i], goal, Measure::lowest_differing_bit) ||
                descend(values_[i], goal, Measure::distance));
    }
  }
  return solved;
}

void Solver::try_neighbours() {
  const auto neighbours = [](const Scenario& scenario, const ScenarioValue& value) {
    const Bits now = value.in(scenario);
    return std::array{value.changed(scenario, moved_by(value.type, now, 1)),
                      value.changed(scenario, moved_by(value.type, now, ~Bits{0}))};
  };
  for (std::size_t i = 0; i < values_.size(); ++i) {
    for (const Scenario& near : neighbours(scenario_, values_[i])) {
      observe_(near);
      // Two limits may be tested without a branch between them.
      for (std::size_t j = 0; j < i && scenario_.threads() == 1; ++j) {
        std::ranges::for_each(neighbours(near, values_[j]), std::ref(observe_));
      }
    }
  }
}

void Solver::try_constants(std::span<const Constant> constants) {
  const Step& first = scenario_.steps.front();
  const double old = signed_number(first.type, first.cell().read(scenario_.initial));
  for (const ScenarioValue& value : values_) {
    std::vector<Bits> guesses;
    for (const auto& [type, bits] : constants) {
      if (!is_float(type)) {
        guesses.push_back(bits);
        add_as_half(guesses, value.type, bits, constants);
        continue;
      }
      const double number = as_double(type, bits);
      add_number(guesses, value.type, number);
      if (value.operand == &Operands::a && is_float(value.type)) {
        for (const double operand : {number - old, old - number, old == 0 ? old : number / old}) {
          guesses.push_back(from_double(value.type, operand));
        }
      }
    }
    for (const Bits guess : guesses) {
      observe_(value.changed(scenario_, guess));
    }
  }
  // Two comparisons may be joined without a branch between them.
  constexpr std::size_t most_in_pairs = 12;
  if (values_.size() < 2 || constants.size() > most_in_pairs) {
    return;
  }
  for (const Constant& one : constants) {
    for (const Constant& other : constants) {
      if (one.type == first.type && other.type == first.type) {
        observe_(values_[1].changed(values_[0].changed(scenario_, one.bits), other.bits));
      }
    }
  }
}

}  // namespace atomverify
