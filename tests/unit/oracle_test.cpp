#include "oracle/oracle.hpp"

#include <cmath>
#include <limits>

#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "oracle/semantics.hpp"
#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"
#include "support/thinning.hpp"

namespace atomverify::testing {
namespace {

bool explains(const Script& script, std::vector<Reply> replies, Bits final) {
  return has_serial_order(script.scenario, {std::move(replies), final});
}

/// Whether a void operation on a float may leave `result`.
bool may_leave(float old, Operation operation, float operand, float result) {
  return explains({to_bits(old), {{0, operation, f32, {to_bits(operand)}, Form::nothing}}}, {{}},
                  to_bits(result));
}

/// Changes a legal outcome: by a bit, or by splicing in part of another, as a lost update does.
Outcome corrupt(Rng& rng, const Scenario& scenario, Outcome outcome, const Outcome& other) {
  const auto i = static_cast<std::size_t>(rng.below(static_cast<int>(scenario.steps.size())));
  const Step& step = scenario.steps[i];
  switch (rng.below(5)) {
    case 0: outcome.final ^= Bits{1} << rng.below(8 * block_size); break;
    case 1: outcome.final = other.final; break;
    case 2: outcome.replies[i] = other.replies[i]; break;
    case 3: outcome.replies[i].swapped ^= reveals_swap(step.form); break;
    default:
      outcome.replies[i].value ^=
          reveals_value(step.form) ? Bits{1} << rng.below(8 * step.cell().size) : 0;
  }
  return outcome;
}

/// Whether the oracle may accept more than indivisible textbook steps give.
bool has_freedom(const Scenario& scenario, const std::vector<Outcome>& legal) {
  return std::ranges::any_of(scenario.steps, [&](const Step& step) {
    const auto is_special = [&](Bits value) {
      return with_type(step.type, [&]<class T>(T) {
        return !std::isnormal(static_cast<double>(from_bits<T>(value)));
      });
    };
    const auto meets_special = [&](const Outcome& outcome) {
      return is_special(step.cell().read(outcome.final)) ||
             is_special(
                 outcome.replies[static_cast<std::size_t>(&step - scenario.steps.data())].value);
    };
    return (mixes_types(scenario) && may_skip_write(step.operation)) ||
           (is_float(step.type) &&
            (is_special(step.operands.a) || is_special(step.cell().read(scenario.initial)) ||
             std::ranges::any_of(legal, meets_special)));
  });
}

}  // namespace

TEST_CASE("The oracle agrees with brute force on legal and corrupted histories") {
  const Case contract = GENERATE(from_range(all_of<Case>()));
  const Entries entries = every_entry();
  const auto pairs = pairs_to_cover(entries, every_index_of(entries), contract);
  Rng rng(static_cast<std::uint64_t>(number_of(contract)));
  int accepted = 0;
  int rejected = 0;
  for (int i = 0; i < 6000 / thinning; ++i) {
    const Pair pair = rng.pick(pairs);
    const Scenario scenario =
        mixed_scenarios(entries, entries_in(pair), rng.between(2, 4))(rng.split(), i % 2 * 100)
            .value();
    if (scenario.steps.size() > 6) {
      continue;
    }
    INFO(scenario_text(entries, scenario));
    const std::vector<Outcome> legal = brute_force_outcomes(scenario);
    REQUIRE(std::ranges::all_of(
        legal, [&](const Outcome& each) { return has_serial_order(scenario, each); }));
    for (int attempt = 0; attempt < 12 && !has_freedom(scenario, legal); ++attempt) {
      const Outcome outcome = corrupt(rng, scenario, rng.pick(legal), rng.pick(legal));
      const bool is_legal = std::ranges::find(legal, outcome) != legal.end();
      REQUIRE(has_serial_order(scenario, outcome) == is_legal);
      ++(is_legal ? accepted : rejected);
    }
  }
  CHECK(accepted > 3000 / thinning);
  CHECK(rejected > 3000 / thinning);
}

TEST_CASE("Returned values count even when the final value is right") {
  const Script adds{5, {{0, add, i32, {1}}, {1, add, i32, {1}}}};
  CHECK(explains(adds, {{6}, {5}}, 7));
  CHECK_FALSE(explains(adds, {{5}, {5}}, 7));
}

TEST_CASE("Program order binds only overlapping operations") {
  CHECK_FALSE(explains({0, {{0, exch, u32, {1}}, {0, exch, u32, {2}}}}, {{2}, {0}}, 1));
  // Each thread writes one half and reads the other; both may read zero.
  const Script halves{0,
                      {{0, exch, u32, {1}},
                       {0, load, u32, {}, Form::old_value, 4},
                       {1, exch, u32, {1}, Form::old_value, 4},
                       {1, load, u32}}};
  CHECK(explains(halves, {{0}, {0}, {0}, {0}}, 0x1'0000'0001));
}

TEST_CASE("A wide step may be torn only if it merely reads") {
  // Each thread sees its own half before the other's.
  const auto with_wide = [](Operation operation, Operands operands) {
    return Script{0,
                  {{0, exch, u32, {1}},
                   {0, operation, u64, operands},
                   {1, exch, u32, {1}, Form::old_value, 4},
                   {1, operation, u64, operands}}};
  };
  const std::vector<Reply> early{{0}, {1}, {0}, {0x1'0000'0000}};
  CHECK(explains(with_wide(cas, {9, 9}), early, 0x1'0000'0001));
  CHECK(explains(with_wide(max, {0}), early, 0x1'0000'0001));
  CHECK_FALSE(explains(with_wide(bit_or, {0}), early, 0x1'0000'0001));
  CHECK_FALSE(explains(with_wide(cas, {9, 9}), {{0}, {0}, {0}, {0x1'0000'0000}}, 0x1'0000'0001));
  const Script both_swap{0, {{0, cas, u64, {0, 1}}, {1, cas, u32, {0, 2}}}};
  CHECK_FALSE(explains(both_swap, {{0}, {0}}, 1));
}

TEST_CASE("Only a weak CAS may fail for no reason, and it must say so") {
  const auto attempt = [](Operation operation) {
    return Script{0, {{0, operation, i32, {0, 1}, Form::swapped_and_seen}}};
  };
  CHECK(explains(attempt(cas_weak), {{0, false}}, 0));
  CHECK_FALSE(explains(attempt(cas), {{0, false}}, 0));
  CHECK_FALSE(explains(attempt(cas_weak), {{0, false}}, 1));
  CHECK_FALSE(explains(attempt(cas_weak), {{0, true}}, 0));
}

TEST_CASE("Floats have their freedoms and no more") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto other_nan = from_bits<float>(0xFFC0'1234);
  const float tiny = std::numeric_limits<float>::denorm_min();
  CHECK(may_leave(nan, min, 1, 1));
  CHECK(may_leave(1, max, nan, other_nan));
  CHECK_FALSE(may_leave(nan, min, 1, 2));
  CHECK(may_leave(nan, add, 1, other_nan));
  CHECK_FALSE(may_leave(nan, add, 1, 1));
  CHECK_FALSE(may_leave(1, exch, nan, other_nan));
  CHECK(may_leave(0.0F, min, -0.0F, 0.0F));
  CHECK(may_leave(0.0F, min, -0.0F, -0.0F));
  CHECK_FALSE(may_leave(-1, max, -0.0F, -1));
  CHECK(may_leave(tiny, add, tiny, 2 * tiny));
  CHECK(may_leave(tiny, add, tiny, 0));
  CHECK(may_leave(0, max, tiny, 0));
  CHECK_FALSE(may_leave(0, exch, tiny, 0));
  CHECK_FALSE(may_leave(1, add, -1, -0.0F));
  const Script racing{0,
                      {{0, add, f32, {to_bits(1.0F)}, Form::nothing},
                       {1, sub, f32, {to_bits(1.0F)}, Form::nothing}}};
  CHECK(explains(racing, {{}, {}}, to_bits(-0.0F)));
}

TEST_CASE("A double may be rounded twice, and is otherwise rounded to the nearest") {
  const auto may_sum = [](double old, double operand, double result) {
    return explains({to_bits(old), {{0, add, f64, {to_bits(operand)}, Form::nothing}}}, {{}},
                    to_bits(result));
  };
  // The sum lies so little above a midpoint that a long double holds the midpoint itself.
  const double above_half = 0x1p-53 + 0x1p-100;
  CHECK(may_sum(1, above_half, 1 + 0x1p-52));
  CHECK(may_sum(1, above_half, 1) == (std::numeric_limits<long double>::digits == 64));
  CHECK_FALSE(may_sum(1, above_half, 1 + 0x1p-51));
  CHECK_FALSE(may_sum(1, 0x1p-53 + 0x1p-60, 1));
  CHECK_FALSE(may_sum(1, 0x1p-54, 1 + 0x1p-52));
  CHECK_FALSE(may_leave(1, add, 0x1p-24F + 0x1p-47F, 1));
}

TEST_CASE("A float CAS goes by bits or by value, but not by both") {
  const Bits minus_zero = to_bits(-0.0F);
  const Bits one = to_bits(1.0F);
  const Script zeros{minus_zero, {{0, cas, f32, {0, one}, Form::swapped}}};
  CHECK(explains(zeros, {{0, true}}, one));
  CHECK(explains(zeros, {{0, false}}, minus_zero));
  CHECK_FALSE(explains(zeros, {{0, true}}, minus_zero));
}

}  // namespace atomverify::testing
