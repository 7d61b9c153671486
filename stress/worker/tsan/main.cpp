// The worker that is linked to ThreadSanitizer; only the subject is instrumented. It runs every
// pair, or the plan's witness if it has one, and emits each data race once. It judges no outcome.

#include <set>

#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "explore/native/hooks/hooks.hpp"
#include "generators/scenarios.hpp"
#include "host/cores.hpp"
#include "host/host_executor.hpp"
#include "host/symbols.hpp"
#include "model/frame.hpp"
#include "worker/serve.hpp"
#include "worker/tsan/race_reports.hpp"

namespace atomverify {
namespace {

/// The sanitizer sees neither our barrier nor an OpenMP runtime's, so it is told where all that
/// came before is in order with all that follows.
class OrderingBarrier {
 public:
  explicit OrderingBarrier(SpinBarrier& barrier) : participant_(barrier), token_(&barrier) {}

  void wait() {
    __tsan_release(token_);
    participant_.wait();
    __tsan_acquire(token_);
    participant_.wait();
  }

 private:
  SpinBarrier::Participant participant_;
  void* token_;
};

class RaceWatch {
 public:
  RaceWatch(HostExecutor& executor, WorkerState& worker_state, const Plan& plan, const Emit& emit)
      : executor_(executor),
        worker_state_(worker_state),
        plan_(plan),
        emit_(emit),
        symbols_(&executor.subject().module()),
        rng_(plan.seed) {}

  void run() {
    evidence_.control_caught = catches_control();
    if (plan_.has_witness()) {
      watch(plan_.witness.scenario);
    } else {
      watch_pairs();
    }
    emit_(Evidence{.tsan = evidence_});
  }

 private:
  void watch_pairs() {
    const Entries& entries = executor_.entries();
    std::vector<Pair> pairs = own_pairs(entries, plan_);
    // A word-sized CAS beside our own plain store is a race on paper only.
    std::erase_if(pairs, [](const Pair& pair) { return pair.second == bystander; });
    const FaultIndex unsafe = unsafe_entry_sets(entries, plan_);
    std::erase_if(pairs, [&](const Pair& pair) { return unsafe.settles(entries_in(pair)); });
    evidence_.pairs = pairs.size();
    const Stopwatch stopwatch;
    for (const Pair& pair : pairs) {
      if (stopwatch.elapsed() <= plan_.budget + plan_.patience) {
        watch_pair(pair);
        evidence_.pairs_watched += 1;
      }
    }
    while (plan_.open_ended && !pairs.empty() && stopwatch.elapsed() < plan_.budget) {
      watch_pair(rng_.pick(pairs));
    }
  }

  void watch_pair(const Pair& pair) {
    const Entries& entries = executor_.entries();
    for (const auto& generator :
         {pair_scenarios(entries, pair, Suspect::first),
          pair_scenarios(entries, pair, Suspect::second), burst_scenarios(entries, pair)}) {
      if (const auto scenario = draw(generator, rng_, rc::kNominalSize)) {
        watch(*scenario);
      }
    }
  }

  /// Returns the races within `body`. Those before it and after it are a launcher's own.
  std::vector<RaceReport> together(int threads,
                                   const std::function<void(int rank, OrderingBarrier&)>& body) {
    std::vector<RaceReport> reports;
    SpinBarrier barrier(threads, std::ssize(usable_cores()) < threads);
    executor_.team().run(threads, [&](int rank) {
      OrderingBarrier ordering(barrier);
      const auto take_reports = [&] {
        ordering.wait();
        if (rank == 0) {
          reports = take_race_reports();
        }
        ordering.wait();
      };
      take_reports();
      body(rank, ordering);
      take_reports();
    });
    return reports;
  }

  bool catches_control() {
    constexpr int rounds = 16;
    static std::array<std::uint64_t, rounds> cells;
    const auto reports = together(2, [&](int, OrderingBarrier& ordering) {
      for (std::uint64_t& cell : cells) {
        __tsan_write4(&cell);
        ordering.wait();
      }
    });
    return std::ranges::any_of(reports, [](const RaceReport& race) {
      return std::ranges::any_of(cells, [&](const auto& cell) { return race[0].address == &cell; });
    });
  }

  void watch(const Scenario& scenario) {
    // The sanitizer can miss two accesses that come at the very same instant.
    constexpr std::size_t rounds = 4;
    const std::size_t stride = frame_start(scenario, blocks_in_frame(scenario) + 8);
    FrameMemory memory(stride * (rounds + 2));
    for (std::size_t round = 0; round < rounds; ++round) {
      lay_out(scenario, memory.at(stride * round + 4));
    }
    const auto reports = together(scenario.threads(), [&](int rank, OrderingBarrier& ordering) {
      if (rank == 0) {
        worker_state_.enter(Activity::race, scenario);
      }
      ordering.wait();
      for (std::size_t round = 0; round < rounds; ++round) {
        for (const Step& step : scenario.steps) {
          if (step.thread == rank) {
            executor_.subject().perform(step, *memory.at(stride * round + 4));
          }
        }
        ordering.wait();
      }
    });
    worker_state_.leave();
    ++evidence_.scenarios;
    for (const RaceReport& report : reports) {
      note(report, scenario);
    }
  }

  void note(const RaceReport& report, const Scenario& scenario) {
    DataRace race{{RacingAccess{symbols_.line_of(report[0].stack), report[0].action},
                   RacingAccess{symbols_.line_of(report[1].stack), report[1].action}},
                  scenario};
    std::ranges::sort(race.accesses, {},
                      [](const RacingAccess& each) { return std::tie(each.source, each.action); });
    // An access with no line is the harness's or the runtime's.
    if (!race.accesses[0].source.file.empty() &&
        seen_.emplace(race.accesses[0].source, race.accesses[1].source).second) {
      emit_(race);
    }
  }

  HostExecutor& executor_;
  WorkerState& worker_state_;
  const Plan& plan_;
  const Emit& emit_;
  Symbols symbols_;
  Rng rng_;
  std::set<std::pair<SourceLine, SourceLine>> seen_;
  TsanEvidence evidence_;
};

}  // namespace
}  // namespace atomverify

// To the sanitizer a volatile access is a plain one.
#define AS_PLAIN(name, action, size)             \
  extern "C" void __tsan_##name(void* address) { \
    __tsan_func_entry(CALLER);                   \
    __tsan_##action##_range(address, size);      \
    __tsan_func_exit();                          \
  }
ATOMVERIFY_VOLATILE_HOOKS(AS_PLAIN, 1)
ATOMVERIFY_VOLATILE_HOOKS(AS_PLAIN, 2)
ATOMVERIFY_VOLATILE_HOOKS(AS_PLAIN, 4)
ATOMVERIFY_VOLATILE_HOOKS(AS_PLAIN, 8)
ATOMVERIFY_VOLATILE_HOOKS(AS_PLAIN, 16)

int main(int argc, char** argv) {
  using namespace atomverify;
  silence_sanitizer();
  serve(argc, argv, [](Executor& executor, WorkerState& state, const Plan& plan, const Emit& emit) {
    warm_up(executor, plan);
    RaceWatch(dynamic_cast<HostExecutor&>(executor), state, plan, emit).run();
  });
}
