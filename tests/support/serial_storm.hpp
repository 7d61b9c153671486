// What a correct machine makes of a storm.
#pragma once

#include <algorithm>
#include <random>
#include <span>

#include "oracle/semantics.hpp"
#include "storm/storm.hpp"

namespace atomverify::testing {

/// The storm's calls, with the threads taking turns at random within a window that moves on, as the
/// resident threads of a GPU do.
inline std::vector<std::size_t> random_order(const Storm& storm, std::uint32_t seed) {
  constexpr std::size_t resident_threads = 1 << 16;
  std::vector<std::size_t> order(storm.calls.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = i / storm.calls_per_thread;
  }
  std::minstd_rand random(seed);
  const std::size_t window = resident_threads * storm.calls_per_thread;
  for (std::size_t first = 0; first < order.size(); first += window) {
    std::ranges::shuffle(std::span(order).subspan(first, std::min(window, order.size() - first)),
                         random);
  }
  std::vector<std::size_t> done(storm.threads());
  for (std::size_t& thread : order) {
    thread = thread * storm.calls_per_thread + done[thread]++;
  }
  return order;
}

/// `meddle(turn, step, before, after)` may change what a call leaves in the block.
template <class Meddle>
StormOutcome run_serially(const Storm& storm, std::uint32_t seed, Meddle meddle) {
  StormOutcome outcome{std::vector<CallReply>(storm.calls.size()), storm.initial};
  std::size_t turn = 0;
  for (const std::size_t index : random_order(storm, seed)) {
    const Step step = step_of(storm.calls[index], 0);
    const Bits old = step.cell().read(outcome.final);
    const Effect effect = textbook_effect(step, old);
    outcome.replies[index] = compact(reply_for(step, old, effect));
    outcome.final =
        meddle(turn++, step, outcome.final, step.cell().write(outcome.final, effect.stored));
  }
  return outcome;
}

inline StormOutcome run_serially(const Storm& storm, std::uint32_t seed) {
  return run_serially(storm, seed,
                      [](std::size_t, const Step&, Bits, Bits after) { return after; });
}

}  // namespace atomverify::testing
