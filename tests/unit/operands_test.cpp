#include <cmath>

#include "adapter/call_sites.hpp"
#include "atomverify/module/literals.hpp"
#include "engines/explore/solver.hpp"
#include "findings/evidence.hpp"
#include "findings/line_coverage.hpp"
#include "generators/call_sites.hpp"
#include "generators/suitability.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {
namespace {

/// Whether the solver makes `side(old, operand)` equal the constant, for an exchange on `type`.
template <class T, class Side, class Compared>
bool solves(Side side, Compared constant, bool thorough = true) {
  const Script script{to_bits(T{5}), {{0, exch, TypeName<T>::type, {to_bits(T{3})}}}};
  Comparison seen;
  const Observe observe = [&](const Scenario& scenario) {
    const Compared left =
        side(from_bits<T>(scenario.initial), from_bits<T>(scenario.steps[0].operands.a));
    seen = {{}, TypeName<Compared>::type, to_bits(left), to_bits(constant)};
    return std::span(&seen, 1);
  };
  const Comparison start = observe(script.scenario).front();
  return Solver(script.scenario, observe).solve(start, 0, thorough);
}

}  // namespace

TEST_CASE("The solver meets a constant through what derives from a value") {
  using U64 = std::uint64_t;
  CHECK(solves<U64>([](U64 old, U64 v) { return old - v; }, U64{0xABCDEF0123}, false));
  CHECK(solves<U64>([](U64, U64 v) { return v >> 37; }, U64{0x5EED123}));
  CHECK(solves<U64>([](U64 old, U64) { return old * 0x9E3779B97F4A7C15; }, U64{0x1122334455}));
  CHECK(solves<U64>([](U64, U64 v) { return v / 1000; }, U64{123456789}));
  CHECK(solves<double>([](double, double v) { return std::sqrt(std::abs(v)); }, 1536.0));
  CHECK(solves<int>([](int, int v) { return static_cast<double>(v); }, -70001.0, false));
  CHECK_FALSE(solves<U64>([](U64, U64 v) { return v | 1; }, U64{0x1000}));
}

TEST_CASE("Every related, literal and raced scenario is one that the oracle can judge") {
  Entries entries = every_entry();
  std::erase_if(entries, [](const Entry& each) { return each.form != Form::old_value; });
  const std::vector<EntryIndex> all = every_index_of(entries);
  const auto is_sound = [](const Scenario& each) {
    return is_well_formed(each) && is_portable(each);
  };
  for (const EntryIndex index : all) {
    for (const CallSite site : all_of<CallSite>()) {
      CHECK(std::ranges::all_of(call_site_solos(entries, index, site), is_sound));
    }
  }
  const std::vector<Pair> pairs = pairs_to_cover(entries, all, Case::everything_mixed);
  Rng rng(1);
  std::vector<Scenario> races;
  for (int i = 0; i < 400; ++i) {
    const Pair pair = rng.pick(pairs);
    const bool first = pair.second == bystander || rng.one_in(2);
    const EntryIndex suspect = first ? pair.first : pair.second;
    std::vector<Lead> leads = related_interference(entries, suspect);
    for (const Scenario& solo : related_solos(entries, suspect)) {
      leads.push_back({solo});
    }
    for (const Lead& lead : leads) {
      if (const auto race =
              race_of(entries, lead, pair, first ? Suspect::first : Suspect::second, rng)) {
        races.push_back(i % 8 == 0 ? with_further_calls(*race, 2, rng) : *race);
      }
    }
  }
  CHECK(races.size() > 5000);
  CHECK(std::ranges::all_of(races, is_sound));
}

TEST_CASE("A rounded sum may race where grouping cannot matter") {
  const auto portable = [](const Script& script) { return is_portable(script.scenario); };
  const Bits large = to_bits(0x1p25F);
  const Operands one{to_bits(1.0F)};
  CHECK(portable({large, {{0, add, f32, one}, {1, exch, f32, one}}}));
  CHECK(portable({large, {{0, add, f32, one}, {1, add, f32, {to_bits(8.0F)}}}}));
  // Each is absorbed, but not their sum.
  CHECK_FALSE(portable({large, {{0, add, f32, {to_bits(1.5F)}}, {1, add, f32, one}}}));
  CHECK_FALSE(portable({large, {{0, add, f32, one}, {1, add, f32, one}, {2, add, f32, one}}}));
}

TEST_CASE("A literal has the bits of its number") {
  for (const ValueType type : all_of<ValueType>()) {
    for (const int number : {0, 1, -1, 2, 64}) {
      CHECK(literal_bits(type, number) == number_as(type, number));
    }
  }
}

TEST_CASE("Call sites are compiled only for code that can tell them apart") {
  CHECK(depends_on_call_site("# 1 \"a.h\"\n__asm__ volatile(\"lock; incl %0\"\n: \"+m\"(*p));"));
  CHECK(depends_on_call_site("# 1 \"/usr/include/ck_pr.h\" 3\nasm(\"incl %0\" : \"+m\"(*p));"));
  CHECK(depends_on_call_site("if (__builtin_constant_p(v)) {}"));
  CHECK(depends_on_call_site("__attribute__((__pure__)) int load(int*);"));
  CHECK(depends_on_call_site("[[gnu::const]] int load(int*);"));
  CHECK_FALSE(depends_on_call_site("asm(\"1: pause\"); return f((const int*)p) ? plasma : 0;"));
  CHECK_FALSE(depends_on_call_site("# 1 \"/usr/include/math.h\" 3\n__attribute__((__const__))"));
  CHECK_FALSE(depends_on_call_site("# 1 \"/usr/include/c++/12/bit\" 3\n__builtin_constant_p(x)"));
}

TEST_CASE("A line gets as far as its furthest copy, in any shard") {
  const auto at = [](int line, int column, Reached reached, bool stays_in_place = true) {
    return CodeReached{{"a.hpp", line}, column, reached, stays_in_place};
  };
  LineCoverage sum = coverage_of_lines(
      std::array{at(1, 3, Reached::never), at(1, 3, Reached::in_race), at(2, 3, Reached::never),
                 at(3, 3, Reached::in_race), at(3, 9, Reached::never), at(4, 3, Reached::alone),
                 at(4, 9, Reached::never, false), at(5, 3, Reached::never)});
  add_evidence(sum,
               coverage_of_lines(std::array{at(1, 3, Reached::never), at(5, 3, Reached::alone)}),
               Workers::share_the_pairs);
  add_evidence(sum, coverage_of_lines({}), Workers::share_the_pairs);
  REQUIRE(sum.files.size() == 1);
  CHECK(sum.unavailable.empty());
  CHECK(sum.files[0].raced == std::vector{1});
  CHECK(sum.files[0].never_ran == std::vector{2});
  CHECK(sum.files[0].partly_ran == std::vector{3});
  CHECK(sum.files[0].never_raced == std::vector{4, 5});
}

}  // namespace atomverify::testing
