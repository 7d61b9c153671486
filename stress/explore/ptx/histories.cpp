#include "explore/ptx/histories.hpp"

#include <tuple>

#include "explore/wraps.hpp"

namespace atomverify::ptx {
namespace {

constexpr std::uint32_t calls_between_checkpoints = 512;

ChangedWords changed_words(const DirectMachine& machine) {
  ChangedWords words;
  for (const Change& change : machine.changes()) {
    words.add(change);
  }
  return words;
}

auto identity_of(const Scenario& solo) {
  const Step& step = solo.steps.front();
  return std::tie(solo.initial, solo.setting, step.entry, step.offset, step.result_unused,
                  step.operands.a, step.operands.b);
}

}  // namespace

Habits Histories::habits_of(const Scenario& solo, Deadline deadline) {
  if (!DirectMachine::can_run(subject_, solo)) {
    return {};
  }
  DirectMachine machine(subject_, interpreter_, solo, 0, {}, deadline);
  Scheduler scheduler;
  std::array<ChangedWords, 3> changed;
  std::array<std::uint64_t, 3> instructions{};
  for (std::size_t call = 0; call < changed.size(); ++call) {
    const std::uint64_t before = interpreter_.counts().instructions;
    machine.run_again(scheduler);
    instructions[call] = interpreter_.counts().instructions - before;
    changed[call] = changed_words(machine);
  }
  Habits habits = habits_from(changed[1], changed[2]);
  habits.sets_up = instructions[0] != instructions[1];
  return habits;
}

std::optional<std::vector<Wrap>> Histories::wraps_of(const Scenario& solo, Deadline deadline) {
  constexpr std::uint32_t surveyed_calls = 3;
  if (!DirectMachine::can_run(subject_, solo)) {
    return std::nullopt;
  }
  const Scenario repeated = earlier_call_of(solo, 0);
  DirectMachine machine(subject_, interpreter_, repeated, 0, {}, deadline);
  std::vector<std::pair<Location, WrapFinder>> counters;
  std::vector<Wrap> wraps;
  Outcome usual;
  for (std::uint32_t call = 1; call <= calls_to_wrap; ++call) {
    if (!age(machine, call) || (call > 1 && machine.outcome() != usual)) {
      wraps.push_back({.call = call, .goes_wrong = true});
      break;
    }
    usual = machine.outcome();
    if (call == surveyed_calls) {
      for (const Change& word : changed_words(machine).lasting()) {
        counters.emplace_back(word.location,
                              WrapFinder(static_cast<Word>(RunMemory().read(word.location))));
      }
    }
    for (auto& [location, finder] : counters) {
      const auto word = static_cast<Word>(machine.memory().read(location));
      if (const std::optional<Wrap> wrap = finder.after_call(call, word)) {
        wraps.push_back(*wrap);
      }
    }
  }
  return deadline.passed() ? std::nullopt : std::optional(wraps);
}

std::optional<RunMemory> Histories::start_of(const Scenario& scenario, int variant,
                                             Deadline deadline) {
  const std::uint32_t calls = scenario.setting.age.value_or(0);
  if (calls == 0) {
    return RunMemory();
  }
  const Scenario repeated = earlier_call_of(scenario, variant);
  if (!DirectMachine::can_run(subject_, repeated)) {
    return std::nullopt;
  }
  const auto checkpoint = static_cast<std::uint32_t>(
      std::min<std::size_t>(calls / calls_between_checkpoints, checkpoints_.size() - 1));
  DirectMachine machine(subject_, interpreter_, repeated, variant, checkpoints_[checkpoint],
                        deadline);
  for (std::uint32_t call = checkpoint * calls_between_checkpoints + 1; call <= calls; ++call) {
    if (!age(machine, call)) {
      return std::nullopt;
    }
  }
  return machine.memory();
}

Scenario Histories::earlier_call_of(const Scenario& scenario, int variant) {
  Scenario solo{scenario.initial, {scenario.steps.front()}};
  solo.setting.site = scenario.setting.site;
  if (checkpoints_.empty() || variant != variant_ || identity_of(solo) != identity_of(repeated_)) {
    checkpoints_.assign(1, RunMemory());
    repeated_ = solo;
    variant_ = variant;
  }
  return solo;
}

bool Histories::age(DirectMachine& machine, std::uint32_t call) {
  Scheduler scheduler;
  if (machine.run_again(scheduler) != RunEnd::completed) {
    return false;
  }
  if (call == checkpoints_.size() * calls_between_checkpoints) {
    checkpoints_.push_back(machine.memory());
  }
  return true;
}

}  // namespace atomverify::ptx
