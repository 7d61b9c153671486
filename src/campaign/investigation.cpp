#include "campaign/investigation.hpp"

#include "campaign/gate.hpp"
#include "campaign/selection.hpp"
#include "campaign/verdict.hpp"
#include "engines/pair_table.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

/// For a job that takes the entries in order: goes on after each one that ends its worker.
template <class Item>
std::vector<Item> collect(SubjectRun& run, Plan plan) {
  std::vector<Item> items;
  while (!plan.entries.empty() && run.result().timeouts.size() < max_timeouts) {
    const JobEnd end = run.run(plan, name_of(plan.job),
                               [&](const Event& event) { items.push_back(std::get<Item>(event)); });
    std::erase_if(plan.entries, [&](EntryIndex entry) {
      return end.entry_set.empty() || entry <= end.entry_set.back();
    });
  }
  return items;
}

}  // namespace

std::vector<Answer> ask(SubjectRun& run, std::vector<EntryIndex> entries) {
  Plan plan = run.plan_for(Job::probe);
  plan.entries = std::move(entries);
  return collect<Answer>(run, plan);
}

void hold_to(const std::vector<Requirement>& requirements, const std::vector<Answer>& answers,
             Result& result) {
  for (const Requirement& required : requirements) {
    for (const Answer& answer : answers) {
      if (answer.policy == required.policy && answer.side != required.side) {
        result.witnesses.push_back({.kind = FindingKind::requirement,
                                    .engine = Engine::sequential,
                                    .scenario = answer.shown_by.front().scenario,
                                    .outcome = answer.shown_by.front().outcome,
                                    .shrunk = true,
                                    .unmet = Unmet{required, answer}});
      }
    }
  }
}

Result probe_subject(const Request& request, const Configuration& configuration,
                     const Observer& observer) {
  SubjectRun run(request, configuration, observer);
  Result result = run.carry_out([&] {
    Result& so_far = run.result();
    so_far.selected = select_entries(so_far.description.entries, request);
    so_far.answers = ask(run, so_far.selected);
    if (so_far.answers.empty() && so_far.witnesses.empty() && so_far.timeouts.empty() &&
        so_far.not_covered.empty()) {
      throw Error(
          "nothing is left to probe: platforms differ only on float arithmetic, min, max and CAS, "
          "and on weak CAS");
    }
    hold_to(request.requirements, so_far.answers, so_far);
  });
  conclude(result, request, {});
  return result;
}

Result bench_subject(const Request& request, const Configuration& configuration,
                     const Observer& observer) {
  Request gated = request;
  gated.operations.clear();
  gated.time.reset();
  SubjectRun run(gated, configuration, observer);
  Result result = run.carry_out([&] {
    Result& so_far = run.result();
    std::vector<EntryIndex> timed = select_entries(so_far.description.entries, request);
    search_for_faults(gated, run);
    Plan plan = run.plan_for(Job::bench);
    const FaultIndex unsafe = unsafe_entry_sets(so_far.description.entries, plan);
    std::erase_if(timed, [&](EntryIndex entry) { return unsafe.settles({entry}); });
    plan.entries = timed;
    plan.budget = request.time.value_or(Seconds(2));
    plan.calls = request.calls.value_or(configuration.backend->runs_on == RunsOn::device ? 1 << 20
                                                                                         : 1 << 18);
    so_far.timings = collect<Timing>(run, plan);
  });
  conclude(result, request, request.cases);
  return result;
}

}  // namespace atomverify
