#include "campaign/gate.hpp"

#include "campaign/selection.hpp"
#include "campaign/verdict.hpp"
#include "engines/stress.hpp"

namespace atomverify {
namespace {

/// Each time-out costs ten seconds, and after a few the verdict will not change.
constexpr std::size_t max_stalls = 3;
constexpr int max_restarts = 64;

class Gate {
 public:
  Gate(const Request& request, SubjectRun& run)
      : request_(request), run_(run), result_(run.result()) {}

  void search() {
    result_.selected = select_entries(entries(), request_);
    result_.engines = request_.engines.empty() ? all_of<Engine>() : request_.engines;
    remaining_ = result_.selected;
    if (result_.uses(Engine::sequential)) {
      run_sequential();
    }
    if (result_.uses(Engine::stress) && request_.threads > 1) {
      run_stress();
    }
  }

 private:
  [[nodiscard]] const Entries& entries() const { return result_.description.entries; }

  /// Takes the entry that ended a job out of `from`. After a time-out its whole adapter line goes,
  /// since each further type would cost as long again.
  void drop_culprit(const JobEnd& end, std::vector<EntryIndex>& from) const {
    if (end.scenario.threads() != 1) {
      return;
    }
    for (const EntryIndex index : cast_of(end.scenario)) {
      const Entry& culprit = entries().at(index);
      std::erase_if(from, [&](EntryIndex each) {
        const Entry& entry = entries()[each];
        return each == index ||
               (end.ending != Ending::crashed && entry.operation == culprit.operation &&
                entry.line == culprit.line && entry.file == culprit.file);
      });
    }
  }

  void run_sequential() {
    std::vector<EntryIndex> todo = remaining_;
    while (!todo.empty() && result_.stalls.size() < max_stalls) {
      Plan plan = run_.plan_for(Job::sequential);
      plan.entries = todo;
      const SequentialEvidence before = result_.sequential;
      const JobEnd end = run_.run(plan, "sequential", [&](const Event& event) {
        const auto& done = std::get<SequentialEvidence>(event);
        result_.sequential = {before.entries_finished + done.entries_finished,
                              before.calls + done.calls};
        std::erase(todo, plan.entries.at(done.entries_finished - 1));
      });
      drop_culprit(end, todo);
      drop_culprit(end, remaining_);
    }
  }

  void run_stress() {
    const Seconds budget = request_.time.value_or(
        stress_budget(pairs_to_cover(entries(), remaining_, strongest(request_.cases)).size()));
    const Stopwatch stopwatch;
    for (int restart = 0; restart <= max_restarts && result_.stalls.size() < max_stalls;
         ++restart) {
      Plan plan = run_.plan_for(Job::stress);
      plan.entries = remaining_;
      plan.seed += static_cast<std::uint64_t>(restart);
      plan.budget = std::max(budget - stopwatch.elapsed(), budget / max_restarts);
      const RaceTotals before = result_.stress.value_or(StressEvidence{}).totals;
      const JobEnd end = run_.run(plan, "stress", [&](const Event& event) {
        result_.stress = std::get<StressEvidence>(event);
        result_.stress->totals += before;
      });
      if (end.ending == Ending::finished) {
        return;
      }
      drop_culprit(end, remaining_);
    }
  }

  const Request& request_;
  SubjectRun& run_;
  Result& result_;
  /// The selected entries, less those that are not safe to call.
  std::vector<EntryIndex> remaining_;
};

}  // namespace

Result run_gate(const Request& request, Backend backend, const Observer& observer) {
  SubjectRun run(request, backend, request.subject, observer);
  Result result = run.carry_out([&] { Gate(request, run).search(); });
  conclude(result, request.cases);
  return result;
}

}  // namespace atomverify
