#include "findings/notation.hpp"
#include "generators/suitability.hpp"
#include "oracle/oracle.hpp"
#include "storm/storm_check.hpp"
#include "storm/workload.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"
#include "support/serial_storm.hpp"
#include "support/thinning.hpp"

namespace atomverify::testing {
namespace {

Scenario scenario_of(const Storm& storm) {
  Scenario scenario{storm.initial, {}};
  for (const Call& call : storm.calls) {
    scenario.steps.push_back(
        step_of(call, static_cast<int>(scenario.steps.size() / storm.calls_per_thread)));
  }
  return scenario;
}

Outcome outcome_of(const StormOutcome& outcome) {
  Outcome whole{{}, outcome.final};
  std::ranges::transform(outcome.replies, std::back_inserter(whole.replies), reply_of);
  return whole;
}

std::optional<Anomaly> anomaly_in(const Script& script, std::size_t calls_per_thread,
                                  std::vector<CallReply> replies, Bits final) {
  Storm storm{script.scenario.initial, {}, calls_per_thread};
  std::ranges::transform(script.scenario.steps, std::back_inserter(storm.calls), call_of);
  const auto storm_proof = check_storm(storm, {std::move(replies), final});
  return storm_proof ? std::optional(storm_proof->anomaly) : std::nullopt;
}

}  // namespace

TEST_CASE("On small histories the storm check is never stricter than the oracle") {
  const Entries entries = every_entry();
  const Case contract = GENERATE(Case::operations_mixed, Case::everything_mixed);
  auto pairs = pairs_to_cover(entries, every_index_of(entries), contract);
  std::erase_if(pairs, [&](const Pair& pair) { return !can_storm(entries, entries_in(pair)); });
  Rng rng(1);
  int illegal = 0;
  int caught = 0;
  for (int i = 0; i < 20'000 / thinning; ++i) {
    const EntrySet entry_set = entries_in(rng.pick(pairs));
    const StormShape shape{static_cast<std::size_t>(rng.between(2, 3)),
                           static_cast<std::size_t>(rng.between(1, 2)),
                           can_storm_unused(entries, entry_set) && rng.one_in(4)};
    const Storm storm = draw_storm(entries, entry_set, shape, rng);
    const Scenario scenario = scenario_of(storm);
    const auto seed = [&] { return static_cast<std::uint32_t>(rng.word()); };
    INFO(scenario_text(entries, scenario));
    REQUIRE(is_portable(scenario));
    REQUIRE_FALSE(check_storm(storm, run_serially(storm, seed())));

    const auto victim = static_cast<std::size_t>(rng.below(static_cast<int>(storm.calls.size())));
    StormOutcome spoilt =
        run_serially(storm, seed(), [&](std::size_t turn, const Step&, Bits before, Bits after) {
          return turn == victim && i % 2 == 0 ? before : after;
        });
    if (i % 2 == 1) {
      spoilt.replies[victim] = run_serially(storm, seed()).replies[victim];
    }
    const bool is_legal = has_serial_order(scenario, outcome_of(spoilt));
    const bool objects = check_storm(storm, spoilt).has_value();
    REQUIRE_FALSE((is_legal && objects));
    illegal += is_legal ? 0 : 1;
    caught += objects ? 1 : 0;
  }
  CHECK(illegal > 5000 / thinning);
  CHECK(caught > illegal * 8 / 10);
}

TEST_CASE("One lost, duplicated or torn update among a million is caught") {
  const Entries entries{entry(add, u64), entry(exch, u64), entry(add, u32),
                        entry(add, u64, Form::nothing), entry(add, f32, Form::nothing)};
  const EntrySet entry_set = GENERATE(EntrySet{0}, EntrySet{0, 1}, EntrySet{0, 2}, EntrySet{3},
                                      EntrySet{1, 3}, EntrySet{4});
  Rng rng(1);
  const Storm storm = draw_storm(entries, entry_set, {max_storm_calls, 1}, rng);
  CHECK_FALSE(check_storm(storm, run_serially(storm, 1)));

  using Fault = Bits (*)(const Step&, Bits before, Bits after);
  const Fault lost = [](const Step&, Bits before, Bits) { return before; };
  const Fault duplicated = [](const Step& step, Bits, Bits after) {
    return step.cell().write(after, textbook_effect(step, step.cell().read(after)).stored);
  };
  const Fault torn = [](const Step& step, Bits, Bits after) {
    return after ^ Cell { step.offset + size_of(step.type) / 2, 1 }.write(0, 1);
  };
  for (const Fault fault : {lost, duplicated, torn}) {
    bool planted = false;
    const auto storm_proof = check_storm(
        storm,
        run_serially(storm, 1, [&](std::size_t turn, const Step& step, Bits before, Bits after) {
          const bool now =
              turn >= max_storm_calls / 2 && step.operation == add && !std::exchange(planted, true);
          return now ? fault(step, before, after) : after;
        }));
    REQUIRE(storm_proof);
    CHECK(storm_proof->witnesses.size() <= 6);
  }
}

TEST_CASE("Each way in which edges fail to join has its flaw") {
  const Script swaps{0, {{0, exch, u32, {1}}, {0, exch, u32, {2}}}};
  CHECK_FALSE(anomaly_in(swaps, 2, {{0}, {1}}, 2));
  CHECK(anomaly_in(swaps, 2, {{0}, {0}}, 2) == Anomaly::value_reused);
  CHECK(anomaly_in(swaps, 2, {{2}, {1}}, 0) == Anomaly::value_unreached);
  CHECK(anomaly_in(swaps, 2, {{2}, {0}}, 1) == Anomaly::out_of_order);
  CHECK_FALSE(anomaly_in(swaps, 1, {{2}, {0}}, 1));
  CHECK(anomaly_in(swaps, 2, {{0}, {1}}, 0x1'0000'0002) == Anomaly::stray_write);
  CHECK(anomaly_in({0, {{0, cas, u32, {0, 1}, Form::swapped_and_seen}}}, 1, {{0, 0}}, 0) ==
        Anomaly::wrong_reply);

  // The total is right, but the load saw a value below every one that the cell can hold.
  const Script hidden{5, {{0, add, i32, {1}, Form::nothing}, {1, load, i32}}};
  CHECK_FALSE(anomaly_in(hidden, 1, {{}, {6}}, 6));
  CHECK(anomaly_in(hidden, 1, {{}, {0}}, 6) == Anomaly::value_unreached);
  CHECK(anomaly_in(hidden, 1, {{}, {5}}, 5) == Anomaly::wrong_total);
}

}  // namespace atomverify::testing
