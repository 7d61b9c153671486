// The module and the kernels of `--backend cuda`, as nvcc builds them, on the interpreter.

#include <numeric>

#include "device/device_executor.hpp"
#include "engines/judging.hpp"
#include "engines/ramp.hpp"
#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "ptx/device.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {
namespace {

/// Returns its path. An executor never unloads a module, so the device stays too, and these tests
/// run in a process of their own.
std::string loaded_cuda_module(const std::string& name = "cuda-module") {
  static ptx::Device device{ATOMVERIFY_CUDA_RUNTIME, [](const std::string& what, const void*) {
                              throw std::domain_error(what);
                            }};
  std::string module = ATOMVERIFY_PTX_MODULES "/" + name + ".so";
  device.load(module);
  return module;
}

}  // namespace

TEST_CASE("The CUDA and HIP module runs its tables, even if a thread waits in vain",
          "[cuda-module]") {
  const auto device = GENERATE(DeviceOptions{"", Memory::global, Scope::device},
                               DeviceOptions{"ptx", Memory::shared, Scope::block},
                               DeviceOptions{"0", Memory::managed, Scope::device},
                               DeviceOptions{"", Memory::pinned, Scope::system});
  WorkerState worker_state;
  DeviceExecutor executor(
      {.backend = backend_named("cuda"), .module = loaded_cuda_module(), .device = device},
      worker_state);
  const Entries& entries = executor.entries();
  REQUIRE(entries.size() == 6);
  CHECK(entries[1].cxx_type == "unsigned long long");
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

TEST_CASE("A device's controls are right when nothing races them, on every type", "[cuda-module]") {
  WorkerState worker_state;
  DeviceExecutor executor({.backend = backend_named("cuda"), .module = loaded_cuda_module()},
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

TEST_CASE("The stress and storm kernels make their threads meet, so that a control is caught",
          "[cuda-module]") {
  const Memory memory = GENERATE(Memory::global, Memory::shared);
  WorkerState worker_state;
  DeviceExecutor executor({.module = loaded_cuda_module(), .device = {"", memory}}, worker_state);
  Rng rng(1);
  Scenario scenario{0,
                    {step_of(executor.entries(), 0, 0, 0), step_of(executor.entries(), 0, 1, 0)}};
  scenario.steps[0].operands = scenario.steps[1].operands = {1};
  const std::array trials{Trial{&scenario, std::nullopt, 200, 1, true},
                          Trial{&scenario, Control::lost_update, 200, 1, true}};
  const std::vector<Tally> tallies = executor.race(trials);
  CHECK_FALSE(judge(scenario, tallies[0]));
  CHECK(catches_in(scenario, tallies[1]) >= required_catches);

  const Storm storm = draw_storm(executor.entries(), {0}, {200, 3}, rng);
  CHECK(check_storm(storm, executor.storm(storm, Control::lost_update)));
}

TEST_CASE("A device runs structs, bools, pointers and meanings, and their controls",
          "[cuda-module]") {
  const Memory memory = GENERATE(Memory::global, Memory::shared);
  WorkerState worker_state;
  DeviceExecutor executor({.module = loaded_cuda_module("cuda-types"), .device = {"", memory}},
                          worker_state);
  const Entries& entries = executor.entries();
  REQUIRE(entries.size() == 7);
  CHECK(operation_label(entries[0]).name == "move");
  CHECK(type_label(entries[3]).name == "line");
  CHECK(entries[5].cxx_type == "Point*");

  Rng rng(1);
  const EntrySet all{0, 1, 2, 3, 4, 5, 6};
  for (const EntryIndex entry : all) {
    std::vector<Scenario> solos;
    std::vector<Trial> controls;
    solos.reserve(6);
    for (int i = 0; i < 6; ++i) {
      solos.push_back(draw(solo_scenarios(entries, entry), rng, 100).value());
      controls.push_back({&solos.back(), static_cast<Control>(i % 3), 1, rng.word()});
    }
    CAPTURE(entry);
    CHECK_FALSE(check_alone(executor, solos));
    const std::vector<Tally> tallies = executor.race(controls);
    for (std::size_t i = 0; i < solos.size(); ++i) {
      CHECK_FALSE(judge(solos[i], tallies[i]));
    }
  }
  for (const Pair& pair : pairs_to_cover(entries, all, Case::operations_mixed)) {
    const Scenario scenario = draw(pair_scenarios(entries, pair, Suspect::first), rng, 100).value();
    std::vector trials{Trial{&scenario, std::nullopt, 14, 1, true}};
    for (int i = 0; i < 8; ++i) {
      trials.push_back({&scenario, control_for(scenario), 14, rng.word(), true});
    }
    const std::vector<Tally> tallies = executor.race(trials);
    INFO(scenario_text(entries, scenario));
    CHECK_FALSE(judge(scenario, tallies[0]));
    const auto is_caught = [&](const Tally& tally) { return judge(scenario, tally).has_value(); };
    CHECK((pair.second == bystander || std::ranges::any_of(tallies, is_caught)));
  }
}

TEST_CASE("A benchmark stops growing a run that slows with the square of its contenders",
          "[cuda-module]") {
  /// Only claims to take its time: 4,096 calls on one address take 10 ms.
  struct Contended : DeviceExecutor {
    using DeviceExecutor::DeviceExecutor;
    double time(const Workload& workload) override {
      const double contenders =
          static_cast<double>(workload.threads) / static_cast<double>(workload.addresses);
      longest = std::max(longest, 0.01 * (contenders / 4096) * (contenders / 4096));
      return 0.01 * (contenders / 4096) * (contenders / 4096);
    }
    double longest = 0;
  };
  WorkerState worker_state;
  Contended executor({.module = loaded_cuda_module()}, worker_state);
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
