#include "campaign/groups.hpp"

#include <algorithm>
#include <random>

namespace atomverify {
namespace {

StressEvidence sum_of(const std::vector<std::optional<StressEvidence>>& groups) {
  StressEvidence sum;
  double longest = 0;
  for (const auto& group : groups) {
    const StressEvidence& evidence = group.value();
    for (std::size_t i = 0; i < sum.by_case.size(); ++i) {
      sum.by_case[i] += evidence.by_case[i];
    }
    sum.held.insert(sum.held.end(), evidence.held.begin(), evidence.held.end());
    sum.totals += evidence.totals;
    longest = std::max(longest, evidence.totals.seconds);
  }
  sum.totals.seconds = longest;
  return sum;
}

}  // namespace

std::vector<Plan> plans_for_groups(const Plan& plan, std::vector<int> cores) {
  const int threads = std::min(plan.target.threads, static_cast<int>(cores.size()));
  if (threads < max_threads + 2) {
    return {plan};
  }
  // Neighbouring numbers are often alike in distance, and races need all distances.
  std::ranges::shuffle(cores, std::mt19937_64(plan.seed));
  const auto count = static_cast<std::uint32_t>(1 + (threads - max_threads) / 2);
  std::vector<Plan> plans(count, plan);
  for (std::uint32_t group = count; group-- > 0;) {
    Plan& own = plans[group];
    own.group = {group, count};
    own.seed += std::uint64_t{group} << 32;
    own.target.threads = group == 0 ? max_threads : 2;
    // The first group also moves among the cores that are left over.
    const auto taken = group == 0 ? cores.begin() : cores.end() - 2;
    own.target.cores.assign(taken, cores.end());
    cores.erase(taken, cores.end());
  }
  return plans;
}

JobEnd supervise_in_groups(const Plan& plan, const std::vector<int>& cores, const Emit& emit) {
  const std::vector<Plan> plans = plans_for_groups(plan, cores);
  std::vector<std::optional<StressEvidence>> evidence(plans.size());
  std::size_t witnesses = 0;
  std::vector<std::size_t> witnesses_up_to_own(plans.size());
  return supervise_all(plans, [&](std::size_t group, const Event& event) {
    if (const auto* shrunk = std::get_if<Shrunk>(&event)) {
      emit(Shrunk{shrunk->witness, witnesses - witnesses_up_to_own[group]});
    } else if (std::holds_alternative<Witness>(event)) {
      witnesses_up_to_own[group] = ++witnesses;
      emit(event);
    } else {
      evidence[group] = std::get<StressEvidence>(event);
      // A part of the sum would look like all of the pairs.
      if (std::ranges::all_of(evidence, [](const auto& each) { return each.has_value(); })) {
        emit(sum_of(evidence));
      }
    }
  });
}

}  // namespace atomverify
