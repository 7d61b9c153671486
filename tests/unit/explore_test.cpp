#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "support/catch.hpp"
#include "support/explored_subject.hpp"
#include "support/running.hpp"
#include "support/thinning.hpp"

namespace atomverify::testing {
namespace {

ExploredSubject& assorted() {
  static ExploredSubject subject(source_folder / "tests/explored/assorted.cpp");
  return subject;
}

/// Any two entries may meet, since nothing is judged.
Scenario draw_assorted(Rng& rng, int threads, int longest) {
  EntrySet entry_set(4);
  for (EntryIndex& entry : entry_set) {
    entry = static_cast<EntryIndex>(rng.below(static_cast<int>(assorted().entries().size())));
  }
  return draw(mixed_scenarios(assorted().entries(), entry_set, threads, longest), rng, 0).value();
}

}  // namespace

TEST_CASE("Pruning finds the same outcomes as the whole search, in fewer schedules") {
  // Without pruning, every spin is run to its limit.
  const RunOptions short_spins{.spin_limit = 30};
  Rng rng(4);
  std::uint64_t pruned_schedules = 0;
  std::uint64_t all_schedules = 0;
  int compared = 0;
  for (int i = 0; i < 400; ++i) {
    const Scenario scenario = i % 2 == 0 ? draw_assorted(rng, 2, 3) : draw_assorted(rng, 3, 1);
    const auto whole =
        assorted().search(scenario, {.pruning = Pruning::none, .schedules = 20'000}, short_spins);
    if (whole.result.end == SearchEnd::too_large) {
      continue;
    }
    const auto pruned = assorted().search(scenario, {}, short_spins);
    INFO(scenario_text(assorted().entries(), scenario));
    REQUIRE(whole.result.end == SearchEnd::exhausted);
    REQUIRE(pruned.result.end == SearchEnd::exhausted);
    REQUIRE((pruned.outcomes == whole.outcomes));
    pruned_schedules += pruned.result.schedules;
    all_schedules += whole.result.schedules;
    ++compared;
  }
  CHECK(compared > 350);
  CHECK(2 * pruned_schedules < all_schedules);
}

TEST_CASE("Dropping idle laps loses no outcome, with stale reads or without") {
  Rng rng(17);
  std::uint64_t fewer = 0;
  std::uint64_t more = 0;
  int compared = 0;
  const int scenarios = 700 / thinning;
  for (int i = 0; i < scenarios; ++i) {
    const Scenario scenario = draw_assorted(rng, 3, 1 + i % 2);
    RunOptions options{.setup = {.model = i % 4 < 2 ? MemoryModel::sc : MemoryModel::cpp},
                       .spin_limit = 30};
    const auto with_laps = assorted().search(scenario, {.schedules = 10'000}, options);
    if (with_laps.result.end == SearchEnd::too_large) {
      continue;
    }
    options.drops_idle_laps = true;
    const auto without = assorted().search(scenario, {}, options);
    INFO(i << ": " << scenario_text(assorted().entries(), scenario));
    REQUIRE(without.result.end == SearchEnd::exhausted);
    REQUIRE((without.outcomes == with_laps.outcomes));
    fewer += without.result.schedules;
    more += with_laps.result.schedules;
    ++compared;
  }
  CHECK(compared > scenarios * 3 / 4);
  CHECK(fewer < more);
}

TEST_CASE("Without idle laps, a lock or a CAS loop takes little more than a run for each order") {
  for (const Operation operation :
       {Operation::max, Operation::exch, Operation::bit_xor, Operation::dec}) {
    const Entries& entries = assorted().entries();
    const auto entry = static_cast<EntryIndex>(
        std::ranges::find(entries, operation, &Entry::operation) - entries.begin());
    Scenario scenario;
    for (int i = 0; i < 9; ++i) {
      scenario.steps.push_back(step_of(entries, entry, i / 3, 0));
      scenario.steps.back().operands.a = operation == Operation::dec ? 0 : Bits{1} << i;
    }
    const SearchResult result = assorted().search(scenario, {}, {.drops_idle_laps = true}).result;
    INFO(name_of(operation));
    CHECK(result.end == SearchEnd::exhausted);
    // 9! / (3! 3! 3!)
    CHECK(result.schedules < 2 * 1680);
  }
}

TEST_CASE("A spin that is endless for one call is not taken to be so for another") {
  ExploredSubject subject(source_folder / "tests/explored/wrong/two-limits.cpp");
  for (const Bits first : {1U, 100U}) {
    Scenario scenario{0,
                      {step_of(subject.entries(), 0, 0, 0), step_of(subject.entries(), 0, 1, 0)}};
    scenario.steps[0].operands.a = first;
    scenario.steps[1].operands.a = 101 - first;
    const OutcomeSet outcomes = subject.search(scenario, {}).outcomes;
    CHECK(outcomes.size() > 2);
    CHECK((outcomes == subject.search(scenario, {.pruning = Pruning::none}).outcomes));
  }
}

TEST_CASE("A deadline ends a search within a spin") {
  const Scenario scenario{
      0, {step_of(assorted().entries(), 7, 0, 0), step_of(assorted().entries(), 7, 1, 0)}};
  REQUIRE(scenario.steps[0].operation == Operation::bit_xor);
  const RunOptions endless{.deadline = Deadline(std::chrono::milliseconds(50)),
                           .spin_limit = 1ULL << 60};
  CHECK(assorted().search(scenario, {}, endless).result.end == SearchEnd::out_of_time);
  // The abandoned run has left the lock free.
  CHECK(assorted().search(scenario, {}).result.end == SearchEnd::exhausted);
}

TEST_CASE("The whole search runs each interleaving once") {
  Scenario scenario;
  for (int i = 0; i < 6; ++i) {
    scenario.steps.push_back(step_of(assorted().entries(), 0, i / 2, 0));
    scenario.steps.back().operands.a = Bits{1} << i;
  }
  const auto whole = assorted().search(scenario, {.pruning = Pruning::none});
  // 6! / (2! 2! 2!) orders of the additions, each of which shows in the values returned.
  CHECK(whole.result.schedules == 90);
  CHECK(whole.outcomes.size() == 90);
}

TEST_CASE("Fibers and real threads find the same outcomes") {
  Rng rng(5);
  for (int i = 0; i < 20; ++i) {
    const Scenario scenario = draw_assorted(rng, 2, 1);
    INFO(scenario_text(assorted().entries(), scenario));
    REQUIRE((assorted().search(scenario, {}).outcomes ==
             assorted().search(scenario, {}, {}, std::make_unique<ThreadDispatcher>()).outcomes));
  }
}

}  // namespace atomverify::testing
