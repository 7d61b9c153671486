#include "oracle/series.hpp"

#include "explore/wraps.hpp"
#include "generators/rng.hpp"
#include "generators/settings.hpp"
#include "oracle/oracle.hpp"
#include "oracle/semantics.hpp"
#include "support/catch.hpp"

namespace atomverify::testing {
namespace {

Entries entries_for_series(ValueType type, Form form) {
  Entries entries;
  for (const Operation operation : {Operation::add, Operation::sub, Operation::exch, Operation::max,
                                    Operation::min, Operation::cas, Operation::inc}) {
    entries.push_back({.operation = operation, .type = type, .form = form});
  }
  return entries;
}

std::optional<Scenario> starved(const Entries& entries, int lone, int rival, std::uint32_t calls) {
  return starving_scenario(entries, static_cast<EntryIndex>(lone), static_cast<EntryIndex>(rival),
                           Relation::overlapping, Interference::every_lap, calls);
}

std::vector<std::uint32_t> wraps_in(const std::function<std::uint64_t(std::uint32_t)>& word_after) {
  WrapFinder finder(word_after(0));
  std::vector<std::uint32_t> calls;
  for (std::uint32_t call = 1; call <= calls_to_wrap; ++call) {
    if (finder.after_call(call, word_after(call))) {
      calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace

TEST_CASE("A short series is judged as its calls written out would be") {
  Rng rng(9);
  std::array<int, 2> verdicts{};
  for (int i = 0; i < 2000; ++i) {
    const Entries entries = entries_for_series(rng.pick({ValueType::i8, ValueType::u32}),
                                               rng.pick({Form::old_value, Form::nothing}));
    const auto scenario = starved(entries, rng.below(7), rng.below(7), max_steps_per_thread);
    if (!scenario) {
      continue;
    }
    Scenario written_out{scenario->initial, {scenario->steps.front()}};
    for (std::uint32_t index = 0; index < max_steps_per_thread; ++index) {
      written_out.steps.push_back(series_call(*scenario, index));
    }
    // The parts of two orders may or may not make up a third.
    const std::vector<SerialRun> runs = serial_runs(written_out, 5);
    Outcome outcome = rng.pick(runs).outcome;
    const Outcome other = rng.pick(runs).outcome;
    const auto part = static_cast<std::size_t>(rng.below(5));
    outcome.replies[part] = other.replies[part];
    outcome.final = rng.one_in(2) ? other.final : outcome.final;
    const bool fits = fits_in_series(*scenario, outcome);
    REQUIRE(fits == has_serial_order(written_out, outcome));
    ++verdicts.at(fits ? 1 : 0);
    if (!fits) {
      const SeriesProof proof = prove_by_series(*scenario, outcome);
      REQUIRE(proof.places.front().first.after == 0);
      REQUIRE(proof.places.back().last.after == max_steps_per_thread);
    }
  }
  CHECK(verdicts[0] > 200);
  CHECK(verdicts[1] > 200);
}

TEST_CASE("Each call of a long series changes the cell, and none leaves the type's range") {
  const ValueType type = GENERATE(ValueType::i8, ValueType::i16, ValueType::u64, ValueType::bf16);
  const int entry = GENERATE(0, 1, 2);
  const Entries entries = entries_for_series(type, Form::old_value);
  const Scenario scenario = starved(entries, entry, entry, 2000).value();
  REQUIRE(scenario.setting.series.value().calls == 2000);
  CHECK(is_portable_series(scenario, 2000));
  Bits cell = scenario.initial;
  for (std::uint32_t index = 0; index < 2000; ++index) {
    const Bits left = textbook_effect(series_call(scenario, index), cell).stored;
    REQUIRE((std::exchange(cell, left) != left));
  }
}

TEST_CASE("A series that would overflow is cut short") {
  const Entries entries = entries_for_series(ValueType::i8, Form::old_value);
  const Scenario scenario = starved(entries, 6, 6, 2000).value();
  CHECK(is_portable_series(scenario, scenario.setting.series.value().calls));
  CHECK(!is_portable_series(scenario, 200));
}

TEST_CASE("Wraps are found whatever a counter's step and limit") {
  using Calls = std::vector<std::uint32_t>;
  CHECK(wraps_in([](std::uint32_t n) { return n % 65'536; }) == Calls{128, 256, 32'768, 65'536});
  CHECK(wraps_in([](std::uint32_t n) { return 2 * n % 256; }) == Calls{64, 128});
  CHECK(wraps_in([](std::uint32_t n) { return n % 100; }) == Calls{100});
  CHECK(wraps_in([](std::uint32_t) { return 7U; }).empty());
}

}  // namespace atomverify::testing
