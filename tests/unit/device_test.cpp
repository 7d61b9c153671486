#include <numeric>
#include <set>

#include "device/device_executor.hpp"
#include "engines/judging.hpp"
#include "engines/ramp.hpp"
#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"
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

TEST_CASE("The CUDA and HIP module runs its tables, even if a thread waits in vain") {
  const auto device = GENERATE(DeviceOptions{"", Memory::global, Scope::device},
                               DeviceOptions{"mock", Memory::shared, Scope::block},
                               DeviceOptions{"0", Memory::managed, Scope::device},
                               DeviceOptions{"", Memory::pinned, Scope::system});
  WorkerState worker_state;
  DeviceExecutor executor(
      {.backend = backend_named("cuda"), .module = ATOMVERIFY_MOCK_CUDA, .device = device},
      worker_state);
  const Entries& entries = executor.entries();
  REQUIRE(entries.size() == 6);
  CHECK(entries[1].cxx_type == "unsigned long");
  CHECK(entries[2].line == 6);
  CHECK(executor.platform().architecture == "sm_90");

  Rng rng(1);
  for (EntryIndex entry = 0; entry < 6; ++entry) {
    CHECK(check_alone(executor, edge_scenarios(entries, entry, rng)).has_value() == (entry == 4));
  }

  std::vector<Scenario> scenarios;
  std::vector<Trial> trials;
  scenarios.reserve(6);
  for (int i = 0; i < 6; ++i) {
    scenarios.push_back(
        mixed_scenarios(entries, {0, 1, 2, 3, 5}, 2 + i % 3)(rng.split(), 100).value());
    scenarios.back().steps[0] = with_result_unused(scenarios.back().steps[0]);
    trials.push_back({&scenarios.back(), std::nullopt, 30, rng.word()});
  }
  const std::vector<Tally> tallies = executor.race(trials);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    CHECK_FALSE(judge(scenarios[i], tallies[i]));
    CHECK(std::accumulate(tallies[i].begin(), tallies[i].end(), std::uint64_t{0},
                          [](auto sum, const auto& each) { return sum + each.count; }) == 30);
  }

  for (const EntrySet& entry_set : {EntrySet{0}, EntrySet{0, 1}, EntrySet{4}}) {
    const Storm storm =
        draw_storm(entries, entry_set, {device.memory == Memory::shared ? 200U : 1000U, 3}, rng);
    CHECK(check_storm(storm, executor.storm(storm, std::nullopt)).has_value() ==
          (entry_set[0] == 4));
  }
}

TEST_CASE("A device's controls are right when nothing races them, on every type") {
  WorkerState worker_state;
  DeviceExecutor executor({.backend = backend_named("cuda"), .module = ATOMVERIFY_MOCK_CUDA},
                          worker_state);
  const Entries entries = every_entry();
  Rng rng(1);
  std::vector<Scenario> scenarios;
  scenarios.reserve(entries.size());
  for (std::size_t entry = 0; entry < entries.size(); ++entry) {
    scenarios.push_back(
        draw(solo_scenarios(entries, static_cast<EntryIndex>(entry)), rng, 100).value());
  }
  std::vector<Trial> trials;
  trials.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) {
    trials.push_back({&scenario, static_cast<Control>(rng.below(3)), 1, rng.word()});
  }
  const std::vector<Tally> tallies = executor.race(trials);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    INFO(scenario_text(entries, scenarios[i]));
    REQUIRE((tallies[i].size() == 1 && !judge(scenarios[i], tallies[i])));
  }
}

TEST_CASE("A benchmark stops growing a run that slows with the square of its contenders") {
  /// Only claims to take its time: 4,096 calls on one address take 10 ms.
  struct Contended : DeviceExecutor {
    using DeviceExecutor::DeviceExecutor;
    double time(const Workload& workload) override {
      const double contenders =
          static_cast<double>(workload.lanes) / static_cast<double>(workload.addresses);
      longest = std::max(longest, 0.01 * (contenders / 4096) * (contenders / 4096));
      return 0.01 * (contenders / 4096) * (contenders / 4096);
    }
    double longest = 0;
  };
  WorkerState worker_state;
  Contended executor({.module = ATOMVERIFY_MOCK_CUDA}, worker_state);
  const auto timings_within = [&](Seconds budget) {
    Plan plan;
    plan.entries = {0};
    plan.calls = 1 << 16;
    plan.budget = budget;
    std::vector<Timing> timings;
    bench_job.work(executor, plan,
                   [&](const Event& event) { timings.push_back(std::get<Timing>(event)); });
    return timings;
  };

  const std::vector<Timing> hurried = timings_within(Seconds(0));
  CHECK(hurried.size() == 4);
  CHECK(hurried.back().calls == 4096);
  CHECK(hurried.back().addresses == 4096);

  const std::vector<Timing> patient = timings_within(Seconds(1e6));
  CHECK(patient.front().calls == 1 << 14);
  CHECK(patient.back().calls == 1 << 16);
  CHECK(executor.longest < Ramp::longest_run.count());
}

}  // namespace atomverify::testing
