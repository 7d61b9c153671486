#include <cstring>
#include <numeric>
#include <set>

#include "engines/pair_table.hpp"
#include "findings/wording.hpp"
#include "generators/rng.hpp"
#include "host/reply_log.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {
namespace {

const Entries sums{entry(add, i32), entry(exch, i32), entry(add, u64), entry(exch, u64)};

Witness race_of(EntryIndex first, EntryIndex second) {
  return {.kind = FindingKind::not_atomic,
          .scenario = {0, {step_of(sums, first, 0, 0), step_of(sums, second, 1, 0)}}};
}

}  // namespace

TEST_CASE("Groups share out the cores, each to one") {
  const std::size_t count = GENERATE(6, 7, 64);
  std::vector<int> cores(count);
  std::iota(cores.begin(), cores.end(), 100);
  const auto plans =
      plans_for_groups({.target = {.threads = static_cast<int>(count), .cores = cores}});
  CHECK(plans.size() == count / 2 - 1);
  CHECK(plans.front().target.threads == max_threads);
  std::vector<int> dealt;
  std::set<std::uint64_t> seeds;
  for (const Plan& plan : plans) {
    CHECK(std::ssize(plan.target.cores) >= plan.target.threads);
    dealt.insert(dealt.end(), plan.target.cores.begin(), plan.target.cores.end());
    seeds.insert(plan.seed);
  }
  std::ranges::sort(dealt);
  CHECK(dealt == cores);
  CHECK(seeds.size() == plans.size());
  CHECK(plans_for_groups({.target = {.threads = 5, .cores = cores}}).size() == 1);
  CHECK(plans_for_groups({.target = {.threads = 64, .cores = {0, 1}}}).size() == 1);
}

TEST_CASE("Each pair is counted by one group of one shard") {
  Plan plan{.entries = {0, 1, 2, 3}, .cases = {Case::everything_mixed}};
  const auto counted = [&] {
    return PairTable(sums, plan).evidence(true).coverage(Case::everything_mixed).total;
  };
  const std::size_t all = counted();
  std::size_t sum = 0;
  for (std::uint32_t part = 0; part < 4; ++part) {
    plan.shard = {part % 2, 2};
    plan.group = {part / 2, 2};
    CHECK(counted() < all);
    sum += counted();
  }
  CHECK(sum == all);
}

TEST_CASE("The search is cut short only once no verdict can change") {
  Plan plan{.cases = {Case::nothing_mixed, Case::operations_mixed},
            .budget = Seconds(9),
            .budget_once_decided = Seconds(1)};
  const auto budget_after = [&](const Witness& witness) {
    OpenCases cases(sums, plan);
    cases.record(witness);
    return cases.budget().count();
  };
  CHECK(budget_after(race_of(0, 0)) == 1);
  CHECK(budget_after(race_of(0, 1)) == 9);
  SECTION("not if the finding may be expected") { plan.tolerance = Tolerance::expected_findings; }
  SECTION("not if the user has set the time") { plan.budget_once_decided.reset(); }
  CHECK(budget_after(race_of(0, 0)) == 9);
}

TEST_CASE("A log of replies gives back each round's, under one code for the same") {
  constexpr std::size_t rounds = 512;
  const std::size_t calls = GENERATE(1, 2, 3, 4);
  Rng rng(1);
  ReplyLog log(rounds);
  const std::span replies(log.replies(), rounds * calls);
  for (Reply& reply : replies) {
    reply = {rng.pick({Bits{0}, Bits{1}, Bits{1} << 127}), rng.one_in(4)};
  }
  log.encode(rounds, calls);
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto own = replies.subspan(round * calls, calls);
    REQUIRE(std::ranges::equal(log.decode(log.codes()[round]), own));
    REQUIRE((log.codes()[round] == log.codes()[0]) ==
            std::ranges::equal(own, replies.first(calls)));
  }
}

TEST_CASE("A scenario from damaged memory is not well formed") {
  Scenario scenario = race_of(0, 1).scenario;
  REQUIRE(is_well_formed(scenario));
  std::memset(&scenario.steps[1].type, 0xee, 1);
  CHECK_FALSE(is_well_formed(scenario));
}

}  // namespace atomverify::testing
