#include <cstring>
#include <numeric>
#include <set>

#include "atomverify/device/tally.h"
#include "device/launch_plan.hpp"
#include "generators/rng.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {

TEST_CASE("An instance's threads are as far apart as its placement says, and are its own") {
  const auto shape = GENERATE(DeviceShape{132, 256, 32, false}, DeviceShape{104, 256, 64, false},
                              DeviceShape{2, 256, 8, true});
  const auto placement =
      GENERATE(Placement::in_warp, Placement::across_warps, Placement::across_workgroups);
  const unsigned width = GENERATE(2U, 3U, 4U);
  const SlotLayout layout(shape, placement, width);
  std::set<unsigned> taken;
  bool all_apart_as_said = true;
  for (unsigned slot = 0; slot < layout.capacity(); ++slot) {
    std::set<unsigned> warps;
    std::set<unsigned> workgroups;
    for (unsigned rank = 0; rank < width; ++rank) {
      const unsigned thread = layout.thread(slot, rank);
      taken.insert(thread);
      warps.insert(thread / shape.warp_size);
      workgroups.insert(thread / shape.workgroup_size);
    }
    all_apart_as_said =
        all_apart_as_said && warps.size() == (placement == Placement::in_warp ? 1 : width) &&
        workgroups.size() == (placement == Placement::across_workgroups ? width : 1);
  }
  CHECK(all_apart_as_said);
  CHECK(layout.capacity() >= shape.workgroups * shape.workgroup_size / width / 2);
  CHECK(taken.size() == std::size_t{layout.capacity()} * width);
  CHECK(*taken.rbegin() < layout.workgroups() * shape.workgroup_size);
}

TEST_CASE("A GPU launch carries thousands of scenarios, in whole, divergent or partial warps") {
  const Packing packing = GENERATE(Packing::convergent, Packing::divergent, Packing::partial);
  const Script script{0, {{0, add, i32, {1}}, {1, add, i32, {2}}}};
  const std::vector<Trial> trials(packing == Packing::convergent ? 400 : 4000,
                                  {&script.scenario, std::nullopt, 224, 7});
  std::vector<std::size_t> chosen(trials.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  const LaunchStyle style{
      {132, 256, 32, false}, Memory::global, Placement::across_workgroups, packing};
  const std::vector<Instance> instances = instances_for(trials, chosen, style);
  std::span waiting(instances);
  const LaunchPlan plan = plan_launch(trials, waiting, style);

  CHECK(plan.instances.size() > 10'000);
  CHECK(plan.trials.size() > trials.size() * 3 / 4);
  std::set<unsigned> programs;
  int idle = 0;
  for (const AtomverifyThread& thread : std::span(plan.threads).first(32)) {
    programs.insert(thread.first_call);
    idle += thread.rounds == 0 ? 1 : 0;
  }
  CHECK((programs.size() > 1) == (packing != Packing::convergent));
  CHECK((idle > 0) == (packing == Packing::partial));
}

TEST_CASE("The device counts outcomes as the host does, and leaves it those that are too many") {
  const Script pair{0, {{0, add, i32, {1}}, {1, add, i32, {2}}}};
  const Script trio{
      0, {{0, add, i32, {1}}, {1, add, i32, {2}}, {1, add, i32, {3}}, {2, add, i32, {4}}}};
  const std::vector<Trial> trials{{&pair.scenario, std::nullopt, 500, 1},
                                  {&trio.scenario, std::nullopt, 500, 2}};
  const std::vector<std::size_t> chosen{0, 1};
  const LaunchStyle style{{132, 256, 32, false},
                          GENERATE(Memory::global, Memory::shared),
                          Placement::across_warps,
                          Packing::divergent};
  const std::vector<Instance> instances = instances_for(trials, chosen, style);
  std::span waiting(instances);
  LaunchPlan plan = plan_launch(trials, waiting, style);
  // The rarer a stray word, the fewer the outcomes.
  const int odds = GENERATE(2, 400);
  Rng rng(17);
  std::vector<AtomverifyWord> memory(2 * plan.blocks.size());
  std::vector<AtomverifyWord> replies(2 * plan.replies.size());
  for (auto* words : {&memory, &replies}) {
    std::ranges::generate(*words, [&] { return rng.one_in(odds) ? 1 : 0; });
  }
  std::memcpy(plan.blocks.data(), memory.data(), memory.size() * sizeof(AtomverifyWord));
  std::memcpy(plan.replies.data(), replies.data(), replies.size() * sizeof(AtomverifyWord));
  for (const AtomverifyTally& tally : plan.tallies) {
    atomverify_count(&tally, plan.instances.data(), memory.data(), replies.data(),
                     plan.counts.data());
    CHECK((plan.counts[tally.first_word] > tally.capacity) == (odds == 2));
  }

  std::array<Tally, 2> on_device;
  std::array<Tally, 2> on_host;
  decode_launch(plan, trials, on_device);
  plan.counts.clear();
  decode_launch(plan, trials, on_host);
  for (const std::size_t trial : chosen) {
    CHECK(on_host.at(trial).size() > 1);
    CHECK(std::ranges::equal(on_device.at(trial), on_host.at(trial), [](auto& one, auto& other) {
      return one.outcome == other.outcome && one.count == other.count;
    }));
  }
}

}  // namespace atomverify::testing
