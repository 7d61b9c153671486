#include "campaign/gate.hpp"

#include "campaign/budget.hpp"
#include "campaign/exploration.hpp"
#include "campaign/investigation.hpp"
#include "campaign/race_watch.hpp"
#include "campaign/selection.hpp"
#include "campaign/verdict.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

class Gate {
 public:
  Gate(const Request& request, SubjectRun& run)
      : request_(request), run_(run), result_(run.result()) {}

  void search() {
    remaining_ = select_entries(entries(), request_);
    choose_engines();
    result_.selected = remaining_;
    if (result_.uses(Engine::sequential)) {
      run_sequential();
    }
    if (!request_.requirements.empty()) {
      result_.answers = ask(run_, remaining_);
      hold_to(request_.requirements, result_.answers, result_);
    }
    if (result_.description.platform.threads < 2) {
      return;
    }
    const Shares shares =
        share_time(request_, result_,
                   pairs_to_cover(entries(), remaining_, strongest(request_.cases)).size() /
                       request_.shard.value_or(Shard{}).count);
    // Exploration goes first: it finds a deadlock at once, which would time-out the others.
    Exploring exploring(run_);
    const bool explores =
        result_.uses(Engine::explore) && !remaining_.empty() && run_.can_instrument();
    if (explores) {
      Plan plan = plan_for(Job::explore, shares.explore);
      plan.open_ended = request_.time || !result_.races_for_real();
      // Alone, what it finds should not depend on how busy the machine is.
      plan.first_round = result_.races_for_real() ? Seconds{} : request_.patience / 4;
      exploring.search(plan);
    }
    if (result_.uses(Engine::stress)) {
      run_races(Job::stress, shares.stress, result_.stress);
    }
    if (result_.uses(Engine::storm)) {
      run_races(Job::storm, shares.storm, result_.storm);
    }
    if (explores) {
      exploring.explain_findings(request_.tolerance);
    }
    if (result_.uses(Engine::tsan)) {
      run_to_end(Job::tsan, shares.tsan, [&] {
        return [&](const Event& event) { record_watch(result_, event, request_.fail_on_race); };
      });
    }
  }

 private:
  [[nodiscard]] const Entries& entries() const { return result_.description.entries; }

  void choose_engines() {
    std::vector<Engine>& engines = result_.engines = request_.engines;
    if (engines.empty()) {
      engines = result_.backend->default_engines;
    }
    if (request_.fail_on_race && !result_.uses(Engine::tsan)) {
      engines.push_back(Engine::tsan);
    }
    std::erase_if(engines, [&](Engine engine) { return !supports(result_.backend, engine); });
    try {
      if (result_.uses(Engine::tsan)) {
        require_sanitizer(run_);
      }
    } catch (const Unavailable& reason) {
      if (!request_.any_engine || request_.fail_on_race) {
        throw;
      }
      std::erase(engines, Engine::tsan);
      result_.not_covered.push_back({Engine::tsan, {}, reason.what()});
    }
  }

  Plan plan_for(Job job, Share share) {
    const bool instrumented = job == Job::explore || job == Job::tsan;
    Plan plan = instrumented ? run_.instrumented_plan(job, 2) : run_.plan_for(job);
    plan.entries = remaining_;
    plan.budget = share.budget;
    plan.patience = share.patience;
    plan.budget_once_decided = share.once_decided;
    plan.open_ended = job == Job::tsan && request_.time && !result_.races_for_real();
    plan.itemised = request_.action == Action::matrix;
    plan.shard = request_.shard.value_or(Shard{});
    plan.tolerance = request_.tolerance;
    return plan;
  }

  /// Takes the entry that ended a job out of `from`. After a time-out its whole adapter line goes,
  /// since each further type would cost as long again.
  void drop_culprit(const JobEnd& end, std::vector<EntryIndex>& from) const {
    if (end.scenario.threads() != 1) {
      return;
    }
    const bool timed_out = end.ending == Ending::spun || end.ending == Ending::stalled;
    for (const EntryIndex index : entries_in(end.scenario)) {
      const Entry& culprit = entries().at(index);
      std::erase_if(from, [&](EntryIndex each) {
        const Entry& entry = entries()[each];
        return each == index || (timed_out && same_operation(entry, culprit) &&
                                 entry.line == culprit.line && entry.file == culprit.file);
      });
    }
  }

  void run_sequential() {
    std::vector<EntryIndex> todo = remaining_;
    while (!todo.empty() && result_.timeouts.size() < max_timeouts) {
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

  template <class Evidence>
  void run_races(Job job, Share share, std::optional<Evidence>& evidence) {
    run_to_end(job, share, [&] {
      return [&evidence, before = evidence.value_or(Evidence{}).totals](const Event& event) {
        evidence = std::get<Evidence>(event);
        evidence->totals += before;
      };
    });
  }

  /// Starts a fresh worker after each crash or time-out, with a fresh listener for its evidence.
  void run_to_end(Job job, Share share, const std::function<Emit()>& make_listener) {
    const Stopwatch stopwatch;
    for (int restart = 0; restart <= max_restarts && result_.timeouts.size() < max_timeouts;
         ++restart) {
      Plan plan = plan_for(job, share);
      plan.seed += static_cast<std::uint64_t>(restart);
      plan.budget = std::max(share.budget - stopwatch.elapsed(), share.budget / max_restarts);
      const JobEnd end = run_.run(plan, name_of(job), make_listener());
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

void search_for_faults(const Request& request, SubjectRun& run) { Gate(request, run).search(); }

Result run_gate(const Request& request, const Configuration& configuration,
                const Observer& observer) {
  SubjectRun run(request, configuration, observer);
  Result result = run.carry_out([&] { search_for_faults(request, run); });
  conclude(result, request, request.cases);
  return result;
}

}  // namespace atomverify
