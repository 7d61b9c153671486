#include <fmt/format.h>
#include <rapidcheck/GenerationFailure.h>

#include <set>

#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "generators/shrinking.hpp"
#include "generators/suitability.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"
#include "support/thinning.hpp"

namespace atomverify::testing {

TEST_CASE("Every pair that any adapter can have gets a duel in which its control would show") {
  const Entries entries = every_entry();
  Rng rng(1);
  const auto pairs = pairs_to_cover(entries, every_index_of(entries), Case::everything_mixed);
  std::string without;
  for (std::size_t i = 0; i < pairs.size(); i += thinning) {
    const Pair& pair = pairs[i];
    Scenario scenario;
    // The engine, too, asks again at its next visit.
    for (int visit = 0; visit < 4 && scenario.steps.empty(); ++visit) {
      try {
        scenario = pair_scenarios(entries, pair, static_cast<Suspect>(rng.below(2)))(
                       rng.split(), rng.below(2) * 100)
                       .value();
      } catch (const rc::GenerationFailure&) {
        scenario = {};
      }
    }
    if (!is_well_formed(scenario) || !is_portable(scenario) ||
        weakest_case(entries, scenario) != pair.weakest ||
        !(would_show(scenario, 0, Writing::always) || would_show(scenario, 1, Writing::always))) {
      without += fmt::format("{}, returning {} and {}, at {}\n", pair_text(entries, pair),
                             name_of(entries[pair.first].form),
                             pair.second == bystander ? "" : name_of(entries[pair.second].form),
                             pair.offset);
    }
  }
  CHECK(pairs.size() > 200'000);
  INFO(without);
  CHECK(without.empty());
}

TEST_CASE("Edge scenarios reach every offset, among guards other than 00 and FF") {
  const Entries entries{entry(add, u16)};
  Rng rng(1);
  std::set<int> offsets;
  std::set<Bits> guards;
  for (const Scenario& scenario : edge_scenarios(entries, 0, rng)) {
    offsets.insert(scenario.steps.at(0).offset);
    guards.insert(scenario.initial & ~touched_bytes(scenario));
  }
  CHECK(offsets == std::set{0, 2, 4, 6, 8, 10, 12, 14});
  CHECK(guards.size() > 100);
}

TEST_CASE("A scenario is dropped if any order reaches what platforms may differ on") {
  const auto portable = [](const Script& script) { return is_portable(script.scenario); };
  CHECK(portable({126, {{0, inc, i8}, {1, dec, i8}}}));
  CHECK_FALSE(portable({127, {{0, dec, i8}, {1, inc, i8}}}));
  CHECK(portable({255, {{0, dec, u8}, {1, inc, u8}}}));

  const Bits one = to_bits(1.0F);
  CHECK(portable({one, {{0, add, f32, {to_bits(0.1F)}}}}));
  CHECK_FALSE(portable({one, {{0, add, f32, {to_bits(0.1F)}}, {1, add, f32, {one}}}}));
  // Exact in either order, but not if the two addends are summed first.
  CHECK_FALSE(portable(
      {to_bits(-0x1p23F), {{0, add, f32, {to_bits(0x1p23F)}}, {1, add, f32, {to_bits(0.5F)}}}}));
  CHECK(portable({one, {{0, add, f32, {one}}, {1, exch, u32, {to_bits(2.0F)}}}}));
  CHECK_FALSE(portable({one, {{0, add, f32, {one}}, {1, exch, u32, {0x7FC0'0000}}}}));
  CHECK_FALSE(portable({one, {{0, max, f32, {one}}, {1, exch, u32, {1}}}}));
}

TEST_CASE("Shrinking leaves only what the failure needs") {
  const Entries entries{entry(add, i32), entry(cas, i32), entry(max, i32), entry(exch, i32)};
  const auto fails = [](const Scenario& scenario) {
    return std::ranges::any_of(scenario.steps, [&](const Step& a) {
      return std::ranges::any_of(scenario.steps, [&](const Step& b) {
        return a.operation == add && b.operation == cas && a.thread != b.thread &&
               a.offset == b.offset;
      });
    });
  };
  Rng rng(1);
  int shrunk = 0;
  for (int i = 0; i < 200; ++i) {
    const Scenario large = mixed_scenarios(entries, {0, 1, 2, 3}, 4)(rng.split(), 100).value();
    if (fails(large)) {
      const Scenario small = shrink(large, fails);
      INFO(scenario_text(entries, small));
      REQUIRE((fails(small) && is_well_formed(small) && is_portable(small)));
      REQUIRE(small.steps.size() == 2);
      REQUIRE(small.steps[0].offset == 0);
      ++shrunk;
    }
  }
  CHECK(shrunk > 50);
}

}  // namespace atomverify::testing
