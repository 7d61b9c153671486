#include <numeric>
#include <set>

#include "device/launch_plan.hpp"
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

  std::set<std::size_t> distinct;
  for (const auto& placed : plan.placed) {
    distinct.insert(placed.instance.trial);
  }
  CHECK(plan.placed.size() > 10'000);
  CHECK(distinct.size() > trials.size() * 3 / 4);
  std::set<unsigned> programs;
  int idle = 0;
  for (const AtomverifyThread& thread : std::span(plan.threads).first(32)) {
    programs.insert(thread.first_call);
    idle += thread.rounds == 0 ? 1 : 0;
  }
  CHECK((programs.size() > 1) == (packing != Packing::convergent));
  CHECK((idle > 0) == (packing == Packing::partial));
}

}  // namespace atomverify::testing
