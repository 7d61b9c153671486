
#include "orders/shapes.hpp"
#include "orders/judge.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {
namespace {

Entry claiming(Entry claimant, MemoryOrder order) {
  claimant.order = order;
  return claimant;
}

Shapes shapes_of(const Entries& entries, bool on_ptx = false) {
  return {entries, every_index_of(entries), 3, on_ptx};
}

/// The test as it would be if entry 0 had all but that guarantee.
Scenario without(Guarantee guarantee, Scenario scenario) {
  for (Step& step : scenario.steps) {
    if (step.entry == 0) {
      step.order = guarantee == Guarantee::seq_cst   ? MemoryOrder::acq_rel
                   : guarantee == Guarantee::release ? MemoryOrder::acquire
                                                     : MemoryOrder::release;
    }
  }
  return scenario;
}

/// Whether one of the tests would fail for want of the guarantee.
bool can_tell(Guarantee guarantee, const std::vector<LitmusTest>& tests) {
  return std::ranges::any_of(tests, [&](const LitmusTest& test) {
    return !is_permitted(test.scenario, test.forbidden) &&
           is_permitted(without(guarantee, test.scenario), test.forbidden);
  });
}

}  // namespace

TEST_CASE("Each guarantee of each operation has a test that needs it", "[shapes]") {
  const bool on_ptx = GENERATE(false, true);
  for (const Entry& tested : every_entry()) {
    // A weak CAS that keeps quiet may always have failed.
    if ((tested.type != i8 && tested.type != f64) ||
        (tested.form != Form::old_value && tested.form != Form::swapped_and_seen &&
         tested.operation != store) ||
        (tested.operation == store && tested.form != Form::nothing)) {
      continue;
    }
    const Entries entries{claiming(tested, MemoryOrder::seq_cst),
                          claiming(entry(load, tested.type), MemoryOrder::seq_cst),
                          claiming(entry(store, tested.type, Form::nothing), MemoryOrder::seq_cst)};
    const Shapes shapes = shapes_of(entries, on_ptx);
    for (const Guarantee guarantee : guarantees_of(tested, MemoryOrder::seq_cst)) {
      CAPTURE(name_of(tested.operation), name_of(tested.type), name_of(tested.form),
              name_of(guarantee), on_ptx);
      if (guarantee != Guarantee::relay) {
        CHECK(can_tell(guarantee, shapes.tests_of(0, guarantee)));
        CHECK(can_tell(guarantee, shapes.isolating(0, guarantee)));
      }
    }
    CHECK(shapes.control_around(0));
  }
}

TEST_CASE("A claim is paired with whatever the adapter has", "[shapes]") {
  using enum MemoryOrder;
  const Entry storing = entry(store, i32, Form::nothing);
  const Entry fencing = entry(add, u8, Form::nothing);
  const auto fence_of = [&](MemoryOrder order) {
    Entry made = claiming(fencing, order);
    made.operation = Operation::fence;
    made.cxx_type = "void";
    return made;
  };
  const auto is_tested = [](Guarantee guarantee, const Entries& entries) {
    return can_tell(guarantee, shapes_of(entries).tests_of(0, guarantee));
  };
  for (const Guarantee guarantee : {Guarantee::release, Guarantee::acquire}) {
    CHECK(is_tested(guarantee, {claiming(entry(add, f32), acq_rel)}));
    CHECK(is_tested(guarantee, {claiming(entry(cas, u8, Form::swapped), acq_rel)}));
    CHECK(is_tested(guarantee, {fence_of(acq_rel)}));
  }
  CHECK(is_tested(Guarantee::seq_cst, {fence_of(seq_cst)}));
  CHECK(is_tested(Guarantee::release,
                  {claiming(storing, release), entry(load, i32), fence_of(acquire)}));
  CHECK(is_tested(Guarantee::release,
                  {fence_of(release), storing, claiming(entry(load, i32), acquire)}));
  CHECK(is_tested(Guarantee::acquire,
                  {claiming(entry(add, i32, Form::nothing), acquire), claiming(storing, release)}));

  CHECK_FALSE(is_tested(Guarantee::release, {claiming(storing, release), entry(load, i32)}));
  CHECK_FALSE(is_tested(Guarantee::release,
                        {claiming(storing, release), claiming(entry(load, i64), acquire)}));
  CHECK_FALSE(is_tested(Guarantee::release, {fence_of(release)}));
  CHECK_FALSE(is_tested(Guarantee::seq_cst, {claiming(entry(add, i32), seq_cst)}));
}

TEST_CASE("A lost update is no fault of order", "[shapes]") {
  const Entries entries{claiming(entry(add, i32), MemoryOrder::acq_rel)};
  const LitmusTest test = shapes_of(entries).tests_of(0, Guarantee::release).at(0);
  CHECK(forbidding_axiom(test.scenario, test.forbidden) == axioms::Axiom::coherence);
  Outcome lost = test.forbidden;
  lost.replies.at(2) = lost.replies.at(1);
  CHECK_FALSE(forbidding_axiom(test.scenario, lost));
}

TEST_CASE("A further order meets the first of its line, and a store an update too", "[shapes]") {
  Entries entries{entry(store, i32, Form::nothing), entry(store, i32, Form::nothing),
                  entry(add, i32), entry(add, i32), entry(add, i64)};
  entries[1].further_order = entries[3].further_order = true;
  const auto pairs_in = [&](Case contract) {
    std::set<EntrySet> sets;
    for (const Pair& pair :
         pairs_of_further_orders(entries, every_index_of(entries), std::array{contract})) {
      sets.insert(entries_in(pair));
    }
    return sets;
  };
  CHECK(pairs_in(Case::nothing_mixed) == std::set<EntrySet>{{0, 1}, {2, 3}});
  CHECK(pairs_in(Case::everything_mixed) == std::set<EntrySet>{{0, 1}, {1, 2}, {2, 3}});
}

}  // namespace atomverify::testing
