#include "campaign/gate.hpp"

#include "campaign/selection.hpp"
#include "campaign/verdict.hpp"

namespace atomverify {
namespace {

/// Each time-out costs ten seconds, and after a few the verdict will not change.
constexpr std::size_t max_stalls = 3;
constexpr int max_restarts = 64;

Seconds search_budget(std::size_t pairs) {
  constexpr Seconds base{1.25};
  constexpr Seconds per_pair{0.0007};
  return base + per_pair * static_cast<double>(pairs);
}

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
    if (result_.description.platform.threads < 2) {
      return;
    }
    const bool both = result_.uses(Engine::stress) && result_.uses(Engine::storm);
    const Seconds time = request_.time.value_or(
        search_budget(pairs_to_cover(entries(), remaining_, strongest(request_.cases)).size()));
    const Seconds storm_time = both ? std::min(time / 5, request_.time.value_or(Seconds(2))) : time;
    if (result_.uses(Engine::stress)) {
      run_races(Job::stress, both ? time - storm_time : time, request_.patience, result_.stress);
    }
    if (result_.uses(Engine::storm)) {
      // Beside the stress engine, storms need no evidence of their own.
      run_races(Job::storm, storm_time, both ? Seconds{} : request_.patience, result_.storm);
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

  /// Starts a fresh worker after each crash or time-out.
  template <class Evidence>
  void run_races(Job job, Seconds budget, Seconds patience, std::optional<Evidence>& evidence) {
    const Stopwatch stopwatch;
    for (int restart = 0; restart <= max_restarts && result_.stalls.size() < max_stalls;
         ++restart) {
      Plan plan = run_.plan_for(job);
      plan.patience = patience;
      plan.entries = remaining_;
      plan.seed += static_cast<std::uint64_t>(restart);
      plan.budget = std::max(budget - stopwatch.elapsed(), budget / max_restarts);
      const RaceTotals before = evidence.value_or(Evidence{}).totals;
      const JobEnd end =
          run_.run(plan, job == Job::storm ? "storm" : "stress", [&](const Event& event) {
            evidence = std::get<Evidence>(event);
            evidence->totals += before;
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
  SubjectRun run(request, backend, request.subject, request.device, observer);
  Result result = run.carry_out([&] { Gate(request, run).search(); });
  conclude(result, request.cases);
  return result;
}

}  // namespace atomverify
