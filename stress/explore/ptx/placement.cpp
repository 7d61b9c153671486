#include "explore/ptx/placement.hpp"

#include "explore/ptx/whole_warp.hpp"

namespace atomverify::ptx {
namespace {

constexpr std::array<std::array<unsigned, max_threads>, variants> lane_numbers{
    {{0, 1, 2, 3}, {31, 0, 16, 5}, {13, 6, 30, 21}, {18, 19, 1, 31}}};

std::vector<Step> steps_of(const Scenario& scenario, int thread) {
  std::vector<Step> steps;
  std::ranges::copy_if(scenario.steps, std::back_inserter(steps),
                       [&](const Step& step) { return step.thread == thread; });
  return steps;
}

bool make_same_calls(const Scenario& scenario, int first, int second) {
  return std::ranges::equal(steps_of(scenario, first), steps_of(scenario, second),
                            [](const Step& left, const Step& right) {
                              return left.entry == right.entry && left.offset == right.offset &&
                                     left.result_unused == right.result_unused;
                            });
}

/// Only lanes that run the same code can be aggregated, so those are preferred.
std::pair<int, int> warp_mates(const Scenario& scenario) {
  for (int second = 1; second < scenario.threads(); ++second) {
    for (int first = 0; first < second; ++first) {
      if (steps_of(scenario, first).front().entry == steps_of(scenario, second).front().entry) {
        return {first, second};
      }
    }
  }
  return {0, 1};
}

/// Threads that are apart have the same lane in half of the variants, and in two blocks also the
/// same warp. Scratch memory that is indexed by those numbers alone then collides.
Lane lane_of(const Subject& subject, const Scenario& scenario, Placement placement, int thread) {
  const auto variant = static_cast<unsigned>(placement.variant);
  int group = placement.layout == Layout::one_warp ? 0 : thread;
  if (placement.layout == Layout::two_in_a_warp) {
    const auto [first, second] = warp_mates(scenario);
    group = thread == second ? first : thread;
  }
  const bool apart = placement.layout <= Layout::warps;
  const unsigned lane = lane_numbers.at(variant).at(apart && variant % 2 == 0 ? 0 : thread);
  const unsigned own = (variant + static_cast<unsigned>(group)) % max_threads;
  if (placement.layout == Layout::warps || subject.one_block) {
    return {variant, own * warp_size + lane};
  }
  return {own, variant * warp_size + lane};
}

}  // namespace

std::vector<Layout> layouts_for(const Subject& subject, const Scenario& scenario) {
  std::vector<Layout> layouts{Layout::warps};
  if (scenario.threads() == 1) {
    return layouts;
  }
  if (!subject.one_block) {
    layouts.insert(layouts.begin(), Layout::blocks);
  }
  const auto whole = [&](const Step& step) { return takes_whole_warp(subject.entries, step); };
  if (std::ranges::any_of(scenario.steps, whole)) {
    bool alike = std::ranges::all_of(scenario.steps, whole);
    for (int thread = 1; thread < scenario.threads(); ++thread) {
      alike = alike && make_same_calls(scenario, 0, thread);
    }
    if (alike) {
      layouts.push_back(Layout::one_warp);
    }
    return layouts;
  }
  // On older cards the lanes of a warp run in step, in an order that PTX does not show.
  if (subject.program.architecture() >= 70) {
    if (scenario.threads() > 2) {
      layouts.push_back(Layout::two_in_a_warp);
    }
    layouts.push_back(Layout::one_warp);
  }
  return layouts;
}

bool fits_call_sites(const Entries& entries, const Step& step) {
  return step.entry != bystander && step.operation != Operation::fence && step.custom == nullptr &&
         !takes_whole_warp(entries, step);
}

std::vector<Lane> lanes_for(const Subject& subject, const Scenario& scenario, Placement placement) {
  std::vector<Lane> lanes;
  for (std::size_t index = 0; const Step& step : scenario.steps) {
    if (step.thread == lanes.size()) {
      lanes.push_back(lane_of(subject, scenario, placement, step.thread));
    }
    lanes.back().calls.push_back({index++, step.operands, takes_whole_warp(subject.entries, step)});
  }
  add_companions(scenario, lanes);
  return lanes;
}

}  // namespace atomverify::ptx
