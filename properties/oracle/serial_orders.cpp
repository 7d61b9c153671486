#include "oracle/serial_orders.hpp"

#include <algorithm>
#include <array>

#include "oracle/semantics.hpp"

namespace atomverify {

Outcome run_in_order(const Scenario& scenario, const std::vector<std::size_t>& order) {
  Outcome outcome{std::vector<Reply>(scenario.steps.size()), scenario.initial};
  for (const std::size_t index : order) {
    const Step& step = scenario.steps[index];
    const Bits old = step.cell().read(outcome.final);
    const Effect effect = textbook_effect(step, old);
    outcome.replies[index] = reply_for(step, old, effect);
    outcome.final = step.cell().write(outcome.final, effect.stored);
  }
  return outcome;
}

std::vector<SerialRun> serial_runs(const Scenario& scenario, std::size_t limit) {
  std::vector<std::uint8_t> turns;
  std::array<std::size_t, max_threads> first_step{};
  for (const Step& step : scenario.steps) {
    if (turns.empty() || turns.back() != step.thread) {
      first_step.at(step.thread) = turns.size();
    }
    turns.push_back(step.thread);
  }
  std::vector<SerialRun> runs;
  do {
    auto next_step = first_step;
    std::vector<std::size_t> order;
    order.reserve(turns.size());
    for (const std::uint8_t thread : turns) {
      order.push_back(next_step.at(thread)++);
    }
    runs.push_back({order, run_in_order(scenario, order)});
  } while (runs.size() < limit && std::ranges::next_permutation(turns).found);
  return runs;
}

}  // namespace atomverify
