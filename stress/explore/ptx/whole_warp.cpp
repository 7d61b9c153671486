#include "explore/ptx/whole_warp.hpp"

#include <cmath>
#include <utility>

#include "oracle/oracle.hpp"
#include "oracle/semantics.hpp"
#include "storm/storm_check.hpp"

namespace atomverify::ptx {
namespace {

std::optional<Operands> neutral_operands(Step step) {
  const Bits sign = sign_bit(step.type);
  std::vector<Bits> extremes{0, sign, number_as(step.type, 1), number_as(step.type, -1)};
  if (is_float(step.type)) {
    extremes.insert(extremes.end(),
                    {from_double(step.type, HUGE_VAL), from_double(step.type, -HUGE_VAL)});
  } else {
    extremes.push_back(sign - 1);
  }
  for (const Bits operand : extremes) {
    step.operands = {operand, operand};
    if (std::ranges::all_of(extremes,
                            [&](Bits old) { return textbook_effect(step, old).stored == old; })) {
      return step.operands;
    }
  }
  return std::nullopt;
}

bool is_odd_float(ValueType type, Bits value) {
  return is_nan(type, value) || is_subnormal(type, value);
}

std::optional<StormProof> judge_cell(const Scenario& scenario, Cell cell,
                                     std::span<const CompanionReply> companions,
                                     const Outcome& outcome) {
  Storm storm{cell.read(scenario.initial)};
  StormOutcome seen{.final = cell.read(outcome.final)};
  const auto add = [&](Step step, const Reply& reply) {
    if (step.cell() == cell) {
      step.offset = 0;
      storm.calls.push_back(call_of(step));
      seen.replies.push_back(compact(reply));
    }
  };
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    add(scenario.steps[i], outcome.replies[i]);
  }
  for (const CompanionReply& companion : companions) {
    add(scenario.steps[companion.step], companion.reply);
  }
  std::optional<StormProof> proof = check_storm(storm, seen);
  if (proof) {
    proof->final = outcome.final;
    proof->offset = static_cast<std::uint8_t>(cell.offset);
    for (WitnessCall& call : proof->witnesses) {
      call.step.offset = proof->offset;
    }
  }
  return proof;
}

}  // namespace

bool takes_whole_warp(const Entries& entries, const Step& step) {
  return step.entry != bystander && entries[step.entry].whole_warp;
}

void add_companions(const Scenario& scenario, std::vector<Lane>& lanes) {
  for (std::size_t thread = 0, threads = lanes.size(); thread < threads; ++thread) {
    Lane companion = lanes[thread];
    std::erase_if(companion.calls, [](const LaneCall& call) { return !call.whole_warp; });
    for (LaneCall& call : companion.calls) {
      const std::optional<Operands> neutral = neutral_operands(scenario.steps[call.step]);
      call.operands = neutral.value_or(call.operands);
      call.judged = !neutral;
    }
    const unsigned first = companion.index / warp_size * warp_size;
    for (unsigned index = first; index < first + warp_size && !companion.calls.empty(); ++index) {
      companion.index = index;
      if (std::ranges::none_of(lanes, [&](const Lane& lane) {
            return lane.block == companion.block && lane.index == index;
          })) {
        lanes.push_back(companion);
      }
    }
  }
}

bool is_upset_by_companions(const Entries& entries, const Scenario& scenario) {
  return std::ranges::any_of(scenario.steps, [&](const Step& step) {
    return takes_whole_warp(entries, step) &&
           (is_odd_float(step.type, step.cell().read(scenario.initial)) ||
            std::ranges::any_of(scenario.steps, [&](const Step& other) {
              return is_odd_float(step.type, other.operands.a) ||
                     is_odd_float(step.type, other.operands.b);
            }));
  });
}

bool can_judge_companions(const Entries& entries, const Scenario& scenario) {
  return std::ranges::all_of(scenario.steps, [&](const Step& step) {
    if (takes_whole_warp(entries, step) && step.custom != nullptr) {
      return false;
    }
    if (!takes_whole_warp(entries, step) || neutral_operands(step)) {
      return true;
    }
    const bool fits_storm = !is_float(step.type) && step.cell().size <= 8;
    return fits_storm && std::ranges::all_of(scenario.steps, [&](const Step& other) {
             return !other.cell().overlaps(step.cell()) ||
                    (other.type == step.type &&
                     (is_traceable(other.operation, other.form) || is_sum(other.operation)));
           });
  });
}

std::optional<StormProof> judge_companions(const Scenario& scenario,
                                           std::span<const CompanionReply> companions,
                                           Outcome& outcome) {
  Bits judged = 0;
  for (const CompanionReply& companion : companions) {
    const Cell cell = scenario.steps[companion.step].cell();
    if ((std::exchange(judged, judged | cell.mask()) & cell.mask()) == 0) {
      if (std::optional<StormProof> proof = judge_cell(scenario, cell, companions, outcome)) {
        return proof;
      }
    }
  }
  if (judged != 0) {
    const Outcome serial = serial_runs(scenario, 1).front().outcome;
    outcome.final = (outcome.final & ~judged) | (serial.final & judged);
    for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
      if ((scenario.steps[i].cell().mask() & judged) != 0) {
        outcome.replies[i] = serial.replies[i];
      }
    }
  }
  return std::nullopt;
}

}  // namespace atomverify::ptx
