#include "engines/plan.hpp"
#include "host/overlap_meter.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"
#include "support/serial_storm.hpp"

namespace atomverify::testing::busy_storms {
namespace {

/// A machine on which controls are always caught, while the subject's threads overlap as it is
/// told. A faulty subject goes wrong only where two of its entries overlap.
class BusyMachine final : public Executor {
 public:
  /// Of the subject's storms that mix entries, counted from 1.
  std::function<double(int)> overlap_of_mix;
  bool faulty = false;
  int mixes = 0;

  [[nodiscard]] const Entries& entries() const override { return entries_; }
  [[nodiscard]] Platform platform() const override {
    return {.threads = 2, .parallel = true, .storm_threads = 2};
  }
  std::vector<Outcome> run_alone(std::span<const Scenario>, Pace) override { return {}; }
  std::vector<Tally> race(std::span<const Trial>) override { return {}; }
  double time(const Workload&) override { return 0; }

  StormOutcome storm(const Storm& storm, std::optional<Control> control) override {
    const bool mixed = !control && entries_in(outline_of(storm)).size() > 1;
    StormOutcome outcome = run_serially(storm, 1);
    outcome.overlap = mixed ? overlap_of_mix(++mixes) : 1;
    if (control || (faulty && mixed && outcome.overlap > 0)) {
      outcome.final ^= 1;
    }
    return outcome;
  }

 private:
  Entries entries_{entry(add, u32), entry(exch, u32)};
};

struct Told {
  StormEvidence evidence;
  int witnesses = 0;
};

/// Without a budget, so that the engine does only what a pass needs.
Told storm_on(BusyMachine& machine, Seconds patience) {
  Told told;
  const Plan plan{.seed = 1,
                  .entries = {0, 1},
                  .cases = {Case::everything_mixed},
                  .patience = patience,
                  .time_left = {},
                  .leads = true};
  job_named("storm").work(machine, plan, [&](const Event& event) {
    told.witnesses += std::holds_alternative<Witness>(event) ? 1 : 0;
    if (const auto* evidence = std::get_if<Evidence>(&event)) {
      told.evidence = evidence->storm.value();
    }
  });
  return told;
}

constexpr Seconds ample{600};

}  // namespace

TEST_CASE("Threads that run one after the other do not overlap") {
  OverlapMeter meter;
  for (int thread = 0; thread < 3; ++thread) {
    OverlapMeter::Participant participant(meter);
    participant.end_stretch();
    participant.end_stretch();
  }
  CHECK(meter.overlap() == 0);
}

TEST_CASE("A stretch overlaps if another thread gets ahead during it") {
  OverlapMeter meter;
  {
    OverlapMeter::Participant first(meter);
    OverlapMeter::Participant second(meter);
    first.end_stretch();
    second.end_stretch();
    second.end_stretch();
    first.end_stretch();
  }
  CHECK(meter.overlap() == 0.75);
}

TEST_CASE("A storm whose threads never overlap is no evidence, however many controls are caught") {
  BusyMachine machine;
  machine.overlap_of_mix = [](int) { return 0; };
  const StormEvidence evidence = storm_on(machine, Seconds(0.3)).evidence;
  CHECK(evidence.pairs == 3);
  CHECK(evidence.pairs_stormed < 3);
  CHECK_FALSE(evidence.suffices());
}

TEST_CASE("A pair is stormed again until its threads overlap") {
  BusyMachine machine;
  machine.faulty = true;
  machine.overlap_of_mix = [](int mix) { return mix < 40 ? 0 : 1; };
  CHECK(storm_on(machine, ample).witnesses == 1);
  CHECK(machine.mixes == 40);
}

TEST_CASE("Small overlaps add up to a pass") {
  BusyMachine machine;
  machine.overlap_of_mix = [](int) { return 1.0 / 64; };
  CHECK(storm_on(machine, ample).evidence.suffices());
  CHECK(machine.mixes >= 16);
}

}  // namespace atomverify::testing::busy_storms
