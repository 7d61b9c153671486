#include "campaign/document.hpp"
#include "engines/judging.hpp"
#include "proof/proof.hpp"
#include "support/catch.hpp"
#include "support/scenarios.hpp"
#include "symbol_names.hpp"

namespace atomverify::testing {
namespace {

const Entries& entries() {
  static const Entries listed{entry(add, i32), entry(cas, i32), entry(add, i64), entry(cas, i64)};
  return listed;
}

Witness race(EntryIndex first, EntryIndex second) {
  return {.kind = FindingKind::not_atomic,
          .engine = Engine::stress,
          .scenario = {0, {step_of(entries(), first, 0, 0), step_of(entries(), second, 1, 0)}}};
}

std::string ids_of(const std::vector<Witness>& witnesses) {
  std::string ids;
  for (const Finding& finding : group_into_findings(entries(), witnesses)) {
    ids += finding.id + " ";
  }
  return ids;
}

/// A finished stress run in which every pair has its evidence.
Result clean_result() {
  Result result;
  result.description = {entries(), {.threads = 2, .parallel = true}};
  result.engines = {Engine::stress};
  result.pairs[Engine::stress].by_case.fill({.total = 4, .held = 4});
  return result;
}

std::string verdicts_of(Result result) {
  conclude(result, {.cases = all_of<Case>()});
  std::string initials;
  for (const doc::CaseVerdict& each : result.cases) {
    initials += name_of(each.verdict).front();
  }
  return initials;
}

}  // namespace

TEST_CASE("One fault is one finding") {
  CHECK(ids_of({race(0, 1), race(3, 2)}) == "not-atomic:add+cas ");
  CHECK(ids_of({race(0, 1), race(0, 3)}) == "not-atomic:add+cas ");
  CHECK(ids_of({race(0, 1), race(0, 0)}) == "not-atomic:add ");
  CHECK(ids_of({race(0, 3), race(0, 2)}) == "not-atomic:add:mixed-types ");
}

TEST_CASE("Different faults are different findings") {
  CHECK(ids_of({race(0, 1), race(0, 2)}) == "not-atomic:add+cas not-atomic:add:mixed-types ");
  CHECK(ids_of({race(0, 0), race(2, 3)}) == "not-atomic:add not-atomic:add+cas ");
}

TEST_CASE("A pass needs its evidence, and a witness breaks only the cases that bind it") {
  Result result = clean_result();
  CHECK(verdicts_of(result) == "pppp");
  SECTION("a pair without evidence") {
    result.pairs[Engine::stress].by_case[2] = {.total = 4, .held = 3, .without_evidence = 1};
    CHECK(verdicts_of(result) == "ppip");
  }
  SECTION("one core") {
    result.description.platform.parallel = false;
    CHECK(verdicts_of(result) == "iiii");
  }
  SECTION("a time-out") {
    result.timeouts.push_back({Ending::stalled, race(0, 1).scenario, "no progress"});
    CHECK(verdicts_of(result) == "iiii");
  }
  SECTION("a witness") {
    result.witnesses = {race(0, 1)};
    CHECK(verdicts_of(result) == "ppvv");
    result.interrupted = true;
    CHECK(verdicts_of(result) == "iivv");
  }
}

TEST_CASE("Verdicts take precedence in the order 1, 2, 4, 3, 0") {
  const std::array order{1, 2, 4, 3, 0};
  for (std::size_t i = 0; i + 1 < order.size(); ++i) {
    CHECK(static_cast<int>(worse(static_cast<Verdict>(order[i + 1]),
                                 static_cast<Verdict>(order[i]))) == order[i]);
  }
}

TEST_CASE("A lone catch, which preemption can explain, is no evidence") {
  const Script adds{0, {{0, add, i32, {1}}, {1, add, i32, {1}}}};
  const Outcome lost{{{0}, {0}}, 1};
  const Outcome serial{{{0}, {1}}, 2};
  CHECK(catches_in(adds.scenario, {{serial, 255}, {lost, 1}}) == 0);
  CHECK(catches_in(adds.scenario, {{serial, 250}, {lost, 6}}) == 6);
}

TEST_CASE("A finding reads as a proof") {
  const Script script{0, {{0, cas, i32, {0, 5}}, {1, add, i32, {1}}}};
  auto witness = judge(script.scenario, {{{{{0}, {0}}, 5}, 7}});
  REQUIRE(witness);
  witness->orders = serial_runs(script.scenario, shown_orders);
  const Finding finding = group_into_findings(script.entries, {*witness}).at(0);
  CHECK(headline(script.entries, finding) == "add and cas are not atomic with each other (i32)");
  CHECK(proof_text(script.entries, finding) == R"(  initial 0
  thread 0          thread 1
  cas(0, 5) -> 0    add(1) -> 0
  final 5

No serial order gives this:
  cas, add   add would return 5, final 6
  add, cas   cas would return 1, final 1

Shown by:
  adapter.cpp:1: add on i32
  adapter.cpp:14: cas on i32
)");
}

TEST_CASE("A finding breaks the weakest case that any of its witnesses breaks") {
  Witness overlapping = race(0, 1);
  overlapping.kind = FindingKind::neighbour_damaged;
  Witness adjacent = overlapping;
  adjacent.scenario.steps[1].offset = 4;
  const Case weakest = weakest_case(entries(), adjacent.scenario);
  REQUIRE(weakest != weakest_case(entries(), overlapping.scenario));
  for (const auto& witnesses :
       {std::vector{overlapping, adjacent}, std::vector{adjacent, overlapping}}) {
    const std::vector<Finding> findings = group_into_findings(entries(), witnesses);
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].weakest == weakest);
  }
}

TEST_CASE("An id is read by the names of the adapter's operations") {
  using Names = std::set<std::string>;
  const Names listed{"add", "lib", "lib::add", "operator+", "operator+="};
  const auto parsed = [&](const char* id) { return parse_finding_id(id, listed); };
  CHECK(parsed("not-atomic:lib::add+operator+=").value().operations ==
        Names{"lib::add", "operator+="});
  CHECK(parsed("not-atomic:operator++add").value().operations == Names{"add", "operator+"});
  CHECK(parsed("not-atomic:lib:mixed-types").value().weakest == Case::types_mixed);
  CHECK(parsed("not-atomic:ADD").value().weakest == Case::nothing_mixed);
  CHECK(parsed("weak-order:lib::add:acquire").value().order == MemoryOrder::acquire);
  for (const char* other : {"not-atomic", "not-atomic:", "not-atomic:add+", "not-atomic:sub",
                            "not-atomic:adder", "no-such-kind:add"}) {
    CHECK_FALSE(parsed(other));
  }
}

TEST_CASE("A user's folder is not taken for the toolchain's") {
  CHECK(origin_of("/home/me/c++/17/lib.hpp") == Origin::user);
  CHECK(origin_of("/usr/include/c++/12/atomic") == Origin::toolchain);
  CHECK(origin_of("/usr/include/x86_64-linux-gnu/c++/12/bits/gthr.h") == Origin::toolchain);
  CHECK(origin_of("/usr/include/boost/atomic.hpp") == Origin::system);
}

TEST_CASE("A variable's name loses its scope and nothing else") {
  CHECK(variable_name("locks", 8) == "locks+8");
  CHECK(variable_name("_ZZN3lib3addEPiE4lock", 0) == "lock");
  CHECK(variable_name("_ZN3lib8lock_forISt7complexIfEEE", 0) == "lock_for<std::complex<float> >");
  CHECK(variable_name("_ZN3lib5tableB5cxx11E", 0) == "table[abi:cxx11]");
}

}  // namespace atomverify::testing
