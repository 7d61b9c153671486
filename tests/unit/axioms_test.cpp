// The classic litmus tests, whose verdicts the literature gives.

#include "orders/axioms.hpp"
#include "support/catch.hpp"

namespace atomverify::axioms {
namespace {

using enum MemoryOrder;

constexpr int cell_x = 0;
constexpr int cell_y = 1;
constexpr std::array every_model{Model::rc11, Model::cxx20, Model::ptx};

/// Each thread is in a block of its own.
Program program_of(const std::vector<std::vector<Instruction>>& threads) {
  Program program{{0, 0}, {}};
  for (const std::vector<Instruction>& code : threads) {
    program.threads.push_back({code, static_cast<int>(program.threads.size())});
  }
  return program;
}

std::optional<Axiom> objection(const Program& program, Model model,
                               const std::vector<Value>& reads) {
  return broken_axiom(program, model, [&](const Result& result) { return result.reads == reads; });
}

Program message_program(MemoryOrder sent, MemoryOrder received, Reach scope = Reach::system) {
  return program_of({{store(cell_x, 1, relaxed), store(cell_y, 1, sent, scope)},
                     {load(cell_y, received, scope), load(cell_x, relaxed)}});
}

}  // namespace

TEST_CASE("A message needs a release and an acquire that reach each other", "[axioms]") {
  const std::vector<Value> stale{0, 0, 1, 0};
  for (const Model model : every_model) {
    CHECK(objection(message_program(release, acquire), model, stale) == Axiom::coherence);
    CHECK(allowed_results(message_program(release, acquire), model).size() == 3);
    CHECK_FALSE(objection(message_program(relaxed, acquire), model, stale));
    CHECK_FALSE(objection(message_program(release, relaxed), model, stale));
    CHECK(objection(message_program(release, acquire, Reach::device), model, stale));
    Program narrow = message_program(release, acquire, Reach::block);
    CHECK_FALSE(objection(narrow, model, stale));
    narrow.threads[1].block = 0;
    CHECK(objection(narrow, model, stale));
    CHECK(objection(narrow, model, {0, 0, 7, 0}) == Axiom::values);
  }
}

TEST_CASE("Fences order relaxed accesses, each in its own direction", "[axioms]") {
  const auto fenced = [](MemoryOrder sent, MemoryOrder received) {
    return program_of({{store(cell_x, 1, relaxed), fence(sent), store(cell_y, 1, relaxed)},
                       {load(cell_y, relaxed), fence(received), load(cell_x, relaxed)}});
  };
  const std::vector<Value> stale{0, 0, 0, 1, 0, 0};
  for (const Model model : every_model) {
    CHECK(objection(fenced(release, acquire), model, stale));
    CHECK_FALSE(objection(fenced(acquire, acquire), model, stale));
    CHECK_FALSE(objection(fenced(release, release), model, stale));
  }
}

TEST_CASE("Only seq_cst forbids store buffering", "[axioms]") {
  const auto accesses = [](MemoryOrder written, MemoryOrder read) {
    return program_of({{store(cell_x, 1, written), load(cell_y, read)},
                       {store(cell_y, 1, written), load(cell_x, read)}});
  };
  const auto fenced = [](MemoryOrder order) {
    return program_of({{store(cell_x, 1, relaxed), fence(order), load(cell_y, relaxed)},
                       {store(cell_y, 1, relaxed), fence(order), load(cell_x, relaxed)}});
  };
  for (const Model model : every_model) {
    CHECK(objection(accesses(seq_cst, seq_cst), model, {0, 0, 0, 0}) ==
          Axiom::sequential_consistency);
    CHECK_FALSE(objection(accesses(seq_cst, acquire), model, {0, 0, 0, 0}));
    CHECK(objection(fenced(seq_cst), model, std::vector<Value>(6)));
    CHECK_FALSE(objection(fenced(acq_rel), model, std::vector<Value>(6)));
  }
  // In PTX the load's own fence is enough.
  CHECK_FALSE(objection(accesses(release, seq_cst), Model::cxx20, {0, 0, 0, 0}));
  CHECK(objection(accesses(release, seq_cst), Model::ptx, {0, 0, 0, 0}));
}

TEST_CASE("Updates continue a release sequence, and since C++20 stores do not", "[axioms]") {
  const Program updated = program_of({{store(cell_x, 1, relaxed), store(cell_y, 1, release)},
                                      {fetch_add(cell_y, 1, relaxed)},
                                      {load(cell_y, acquire), load(cell_x, relaxed)}});
  const Program stored =
      program_of({{store(cell_x, 1, relaxed), store(cell_y, 1, release), store(cell_y, 2, relaxed)},
                  {load(cell_y, acquire), load(cell_x, relaxed)}});
  for (const Model model : every_model) {
    CHECK(objection(updated, model, {0, 0, 1, 2, 0}));
    CHECK(objection(stored, model, {0, 0, 0, 2, 0}).has_value() == (model != Model::cxx20));
  }
}

TEST_CASE("A CAS that fails is a load with the order for failure", "[axioms]") {
  const auto received_by = [](Instruction receiver) {
    return program_of({{store(cell_x, 1, relaxed), store(cell_y, 1, release)},
                       {std::move(receiver), load(cell_x, relaxed)}});
  };
  Instruction weak = cas(cell_y, 1, 2, acquire);
  weak.failure_order = relaxed;
  for (const Model model : every_model) {
    CHECK(objection(received_by(cas(cell_y, 5, 6, acq_rel)), model, {0, 0, 1, 0}));
    CHECK_FALSE(objection(received_by(cas(cell_y, 5, 6, release)), model, {0, 0, 1, 0}));
    weak.may_fail = false;
    CHECK(objection(received_by(weak), model, {0, 0, 1, 0}));
    weak.may_fail = true;
    CHECK(allows(received_by(weak), model, {0, 0, 1, 0}, {1, 1}));
    CHECK_FALSE(allows(received_by(weak), model, {0, 0, 1, 0}, {1, 2}));
  }
}

TEST_CASE("Updates are atomic, in PTX only within their scope", "[axioms]") {
  const auto adds = [](Reach scope) {
    return program_of(
        {{fetch_add(cell_x, 1, relaxed, scope)}, {fetch_add(cell_x, 1, relaxed, scope)}});
  };
  for (const Model model : every_model) {
    CHECK(objection(adds(Reach::device), model, {0, 0}) == Axiom::atomicity);
  }
  CHECK_FALSE(objection(adds(Reach::block), Model::ptx, {0, 0}));
}

TEST_CASE("In PTX a plain write is observed by no other thread", "[axioms]") {
  Program program = program_of({{load(cell_y, acquire), store(cell_x, 1, relaxed)},
                                {fetch_add(cell_x, 1, relaxed)},
                                {load(cell_x, relaxed), store(cell_y, 1, release)}});
  CHECK(objection(program, Model::ptx, {1, 0, 1, 2, 0}));
  program.threads[0].code[1].plain = true;
  CHECK_FALSE(objection(program, Model::ptx, {1, 0, 1, 2, 0}));
}

TEST_CASE("Only RC11 forbids load buffering", "[axioms]") {
  const Program program = program_of({{load(cell_x, relaxed), store(cell_y, 1, relaxed)},
                                      {load(cell_y, relaxed), store(cell_x, 1, relaxed)}});
  CHECK(objection(program, Model::rc11, {1, 0, 1, 0}) == Axiom::no_thin_air);
  CHECK_FALSE(objection(program, Model::cxx20, {1, 0, 1, 0}));
  CHECK_FALSE(objection(program, Model::ptx, {1, 0, 1, 0}));
}

}  // namespace atomverify::axioms
