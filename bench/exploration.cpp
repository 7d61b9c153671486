// The time to exhaust three threads, without their idle laps beside with them.

#include "figures.hpp"
#include "findings/wording.hpp"
#include "support/explored_subject.hpp"

namespace atomverify::bench {
namespace {

struct Program {
  std::string_view name;
  /// Each thread calls these in turn.
  std::array<EntryIndex, 2> entries;
};

/// Later calls of max have larger operands, so all can write.
Scenario three_threads_of(const Entries& entries, const Program& program, int calls) {
  Scenario scenario;
  for (int thread = 0; thread < 3; ++thread) {
    for (int call = 0; call < calls; ++call) {
      Step& step = scenario.steps.emplace_back(
          step_of(entries, program.entries.at(static_cast<std::size_t>(call % 2)), thread, 0));
      step.operands.a =
          number_as(step.type, step.operation == Operation::add ? 1 << thread
                                                                : 100 * call + 10 * (thread + 1));
    }
  }
  return scenario;
}

void compare_searches(testing::ExploredSubject& subject, const Program& program, int calls) {
  constexpr std::uint64_t most_schedules = 1'000'000;
  const Scenario scenario = three_threads_of(subject.entries(), program, calls);
  RunOptions options{.setup = {.model = MemoryModel::cpp}};
  const Stopwatch stopwatch;
  const auto whole = subject.search(scenario, {.schedules = most_schedules}, options);
  const double whole_time = stopwatch.elapsed().count();

  options.drops_idle_laps = true;
  testing::ExploredSubject::Searched pruned;
  std::vector<double> times;
  for (int repeat = 0; repeat < 9; ++repeat) {
    const Stopwatch each;
    pruned = subject.search(scenario, {}, options);
    times.push_back(each.elapsed().count());
  }
  const bool ended = whole.result.end == SearchEnd::exhausted;
  if (pruned.result.end != SearchEnd::exhausted || (ended && pruned.outcomes != whole.outcomes)) {
    throw std::runtime_error("the searches disagree");
  }
  fmt::print("{:<14} {:>5} {:>9} {:>11} {:>9.3f} {:>9} {:>9.4f} {:>7.0f}\n", program.name, calls,
             grouped(pruned.outcomes.size()), (ended ? "" : ">") + grouped(whole.result.schedules),
             whole_time, grouped(pruned.result.schedules), median(times),
             whole_time / median(times));
}

}  // namespace

void exploration() {
  testing::ExploredSubject subject(source_folder / "bench/adapters/loops-and-locks.cpp");
  fmt::print("program        calls  outcomes   with laps   seconds   without   seconds   ratio\n");
  for (const Program& program : {Program{"max, add, max", {1, 0}}, Program{"test-and-set", {2, 2}},
                                 Program{"ticket lock", {3, 3}}}) {
    for (const int calls : {2, 3}) {
      compare_searches(subject, program, calls);
    }
  }
}

}  // namespace atomverify::bench
