#include <fmt/ranges.h>

#include "explore/memory/weak.hpp"
#include "findings/notation.hpp"
#include "generators/rng.hpp"
#include "orders/axioms.hpp"
#include "support/catch.hpp"
#include "support/explored_subject.hpp"
#include "support/running.hpp"
#include "support/thinning.hpp"

namespace atomverify::testing {
namespace {

ExploredSubject& instructions() {
  static ExploredSubject subject(source_folder / "tests/explored/weak/instructions.cpp");
  return subject;
}

constexpr int litmus_cells = 3;
const RunOptions with_stale_reads{.setup = {.model = MemoryModel::cpp}};

std::optional<Step> instruction(Operation operation, MemoryOrder order, int thread, int cell) {
  const Entries& entries = instructions().entries();
  for (EntryIndex index = 0; const Entry& entry : entries) {
    if (entry.operation == operation && entry.order == order) {
      return step_of(entries, index, thread, operation == Operation::fence ? 0 : 4 * cell);
    }
    ++index;
  }
  return std::nullopt;
}

/// Mostly a cycle, in which each thread goes from its own cell to the next thread's.
Scenario draw_litmus_test(Rng& rng) {
  Scenario scenario;
  const int threads = 2 + rng.below(2);
  const int cells = std::min(threads, 2 + rng.below(2));
  const MemoryOrder usual = rng.pick({MemoryOrder::relaxed, MemoryOrder::seq_cst});
  for (int thread = 0; thread < threads; ++thread) {
    for (int at = 0, length = 2 + rng.below(threads == 2 ? 3 : 2); at < length;) {
      const bool inner = at > 0 && at + 1 < length;
      const Operation operation =
          inner && rng.one_in(2)
              ? Operation::fence
              : rng.pick({Operation::load, Operation::load, Operation::load, Operation::store,
                          Operation::store, Operation::store, Operation::add, Operation::cas});
      const auto order = rng.one_in(2) ? usual : static_cast<MemoryOrder>(rng.below(5));
      const int cell = (inner ? rng.below(cells) : thread + (at > 0 ? 1 : 0)) % cells;
      if (auto step = instruction(operation, order, thread, cell)) {
        // Some writes keep the value.
        const auto fresh = static_cast<Bits>(rng.one_in(6) ? 0 : scenario.steps.size() + 1);
        step->operands = operation == Operation::cas ? Operands{0, fresh} : Operands{fresh, 0};
        scenario.steps.push_back(*step);
        ++at;
      }
    }
  }
  return scenario;
}

axioms::Instruction meaning_of(const Step& step) {
  const MemoryOrder order = instructions().entries().at(step.entry).order;
  const int cell = step.offset / 4;
  const auto a = static_cast<axioms::Value>(step.operands.a);
  switch (step.operation) {
    case Operation::load: return axioms::load(cell, order);
    case Operation::store: return axioms::store(cell, a, order);
    case Operation::add: return axioms::fetch_add(cell, a, order);
    case Operation::cas:
      return axioms::cas(cell, a, static_cast<axioms::Value>(step.operands.b), order);
    default: return axioms::fence(order);
  }
}

bool cxx20_allows(const Scenario& scenario, const Outcome& outcome) {
  axioms::Program program{
      std::vector<axioms::Value>(litmus_cells),
      std::vector<axioms::Thread>(static_cast<std::size_t>(scenario.threads()))};
  std::vector<axioms::Value> reads;
  for (const Step& step : scenario.steps) {
    const Bits value = reveals_value(step.form) ? outcome.replies[reads.size()].value : 0;
    reads.push_back(static_cast<axioms::Value>(value));
    program.threads[step.thread].code.push_back(meaning_of(step));
  }
  std::vector<axioms::Value> final;
  final.reserve(litmus_cells);
  for (int cell = 0; cell < litmus_cells; ++cell) {
    final.push_back(static_cast<axioms::Value>(Cell{4 * cell, 4}.read(outcome.final)));
  }
  return axioms::allows(program, axioms::Model::cxx20, reads, final);
}

std::string litmus_text(const Scenario& scenario) {
  std::string text;
  for (const Step& step : scenario.steps) {
    const Entry& entry = instructions().entries().at(step.entry);
    text += fmt::format("thread {}: {} {} @{} ({}, {})\n", step.thread, operation_label(entry).name,
                        name_of(entry.order), step.offset, step.operands.a, step.operands.b);
  }
  return text;
}

constexpr Location weak_data{16, 4};
constexpr Location weak_flag{32, 4};

/// Whether thread 1 can miss the data after it has seen the flag.
bool can_miss_the_data(WeakMemory::Blocks blocks, Ordering giving, Ordering taking) {
  WeakMemory memory(blocks);
  memory.store(0, weak_data, {}, 0, 1);
  memory.store(0, weak_flag, giving, 0, 1);
  memory.read(1, weak_flag, taking);
  return !memory.stale_values(1, weak_data, {}, 1).empty();
}

}  // namespace

TEST_CASE("Stale reads show nothing that the axioms forbid, and pruning loses none of it") {
  Rng rng(14);
  int weak_outcomes = 0;
  const int programs = 1400 / thinning;
  for (int i = 0; i < programs; ++i) {
    const Scenario scenario = draw_litmus_test(rng);
    INFO(litmus_text(scenario));
    const OutcomeSet strong = instructions().search(scenario, {}).outcomes;
    const auto pruned = instructions().search(scenario, {}, with_stale_reads);
    const auto whole = instructions().search(scenario, {Pruning::none}, with_stale_reads);
    REQUIRE(whole.result.end == SearchEnd::exhausted);
    REQUIRE((pruned.outcomes == whole.outcomes));
    const RunOptions only_races{.setup = with_stale_reads.setup, .drops_idle_laps = true};
    REQUIRE((instructions().search(scenario, {}, only_races).outcomes == whole.outcomes));
    for (const Outcome& outcome : whole.outcomes) {
      if (!strong.contains(outcome)) {
        ++weak_outcomes;
        REQUIRE(cxx20_allows(scenario, outcome));
      }
    }
  }
  CHECK(weak_outcomes > programs / 10);
}

TEST_CASE("The axioms catch a machine that weakens one kind of instruction") {
  const auto [operation, order, weakened] = GENERATE(table<Operation, MemoryOrder, MemoryOrder>({
      {Operation::load, MemoryOrder::seq_cst, MemoryOrder::acquire},
      {Operation::store, MemoryOrder::release, MemoryOrder::relaxed},
      {Operation::fence, MemoryOrder::seq_cst, MemoryOrder::acq_rel},
  }));
  Rng rng(14);
  bool caught = false;
  for (int i = 0; i < 20'000 && !caught; ++i) {
    const Scenario scenario = draw_litmus_test(rng);
    Scenario mutant = scenario;
    for (Step& step : mutant.steps) {
      if (step.entry == instruction(operation, order, 0, 0).value().entry) {
        step.entry = instruction(operation, weakened, 0, 0).value().entry;
      }
    }
    const OutcomeSet unweakened = instructions().search(scenario, {}, with_stale_reads).outcomes;
    for (const Outcome& outcome : instructions().search(mutant, {}, with_stale_reads).outcomes) {
      caught = caught || (!unweakened.contains(outcome) && !cxx20_allows(scenario, outcome));
    }
  }
  CHECK(caught);
}

TEST_CASE("The oracle accepts each stale read of correct relaxed code, at mixed sizes too") {
  const Entries& entries = instructions().entries();
  const auto first_max = static_cast<int>(
      std::ranges::find(entries, Operation::max, &Entry::operation) - entries.begin());
  Rng rng(15);
  int weak_outcomes = 0;
  for (int i = 0; i < 1400 / thinning; ++i) {
    Scenario scenario;
    const int threads = 2 + rng.below(2);
    for (int call = 0; call < 6; ++call) {
      const auto entry = static_cast<EntryIndex>(first_max + rng.pick({0, 0, 0, 0, 1, 1, 2}));
      const int size = size_of(entries.at(entry).type);
      Step& step = scenario.steps.emplace_back(
          step_of(entries, entry, call * threads / 6, rng.below(3) / size * size));
      step.operands.a = static_cast<Bits>(rng.below(3)) << 8 * rng.below(std::min(size, 3));
    }
    INFO(scenario_text(entries, scenario));
    const OutcomeSet strong = instructions().search(scenario, {}).outcomes;
    for (const Outcome& outcome : instructions().search(scenario, {}, with_stale_reads).outcomes) {
      weak_outcomes += strong.contains(outcome) ? 0 : 1;
      REQUIRE(has_serial_order(scenario, outcome));
    }
  }
  CHECK(weak_outcomes > 0);
}

TEST_CASE("A message leaves its block only if both ends have the scope") {
  const Ordering release{MemoryOrder::release, Scope::device};
  const Ordering acquire{MemoryOrder::acquire, Scope::device};
  const Ordering near_release{MemoryOrder::release, Scope::block};
  const Ordering near_acquire{MemoryOrder::acquire, Scope::block};
  CHECK_FALSE(can_miss_the_data({0, 0}, near_release, near_acquire));
  CHECK_FALSE(can_miss_the_data({0, 1}, release, acquire));
  CHECK(can_miss_the_data({0, 1}, near_release, acquire));
  CHECK(can_miss_the_data({0, 1}, release, near_acquire));
  CHECK(can_miss_the_data({0, 0}, {}, acquire));
}

TEST_CASE("A stale read of mixed size gets the bytes as they were before one write") {
  WeakMemory memory;
  memory.store(0, {16, 1}, {}, 0x11, 0xAA);
  memory.store(0, {18, 2}, {}, 0x4433, 0xDDCC);
  memory.store(0, weak_flag, {}, 0, 1);
  memory.read(1, weak_flag, {});
  CHECK((memory.stale_values(1, weak_data, {}, 0xDDCC22AA) ==
         WeakMemory::Values{0x443322AA, 0x44332211}));
  // Where memory holds what no logged write left, nothing older is known.
  CHECK(memory.stale_values(1, weak_data, {}, 0xEEEE22AA).empty());
}

}  // namespace atomverify::testing
