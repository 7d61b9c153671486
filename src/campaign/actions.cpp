#include "campaign/actions.hpp"

#include "engines/pair_table.hpp"

namespace atomverify {
namespace {

/// For a job that takes the entries in order: goes on after each one that ends its worker.
void run_in_order(SubjectRun& run, Plan& plan) {
  while (!plan.entries.empty() && run.seen().is_worth_going_on()) {
    const JobEnd end = run.run(plan);
    std::erase_if(plan.entries, [&](EntryIndex entry) {
      return end.entry_set.empty() || entry <= end.entry_set.back();
    });
  }
}

void choose_engines(const Request& request, SubjectRun& run) {
  Result& result = run.result();
  for (const Engine engine : request.engines_on(result.backend)) {
    if (const auto obstacle = descriptor_of(engine).obstacle(run); !obstacle) {
      result.engines.push_back(engine);
    } else if (request.any_engine && !request.fail_on_race) {
      result.note({engine, {}, *obstacle});
    } else {
      throw Unavailable("{}", *obstacle);
    }
  }
}

/// First, those that would have to wait for an engine that needs two threads get a look.
void take_turns(SubjectRun& run, std::span<Plan> plans) {
  const Stopwatch stopwatch;
  bool waits = false;
  for (Plan& plan : plans) {
    const EngineDescriptor& engine = descriptor_of(plan.engine.value());
    if (waits && run.seen().description.platform.parallel) {
      engine.look_first(run, plan);
    }
    waits = waits || !engine.traits.runs_alone;
  }
  run.grant(stopwatch.elapsed());
  for (const Plan& plan : plans) {
    run.grant(plan.budget);
    descriptor_of(plan.engine.value()).search(run, plan);
  }
}

void search_for_faults(const Request& request, SubjectRun& run) {
  Result& result = run.result();
  const Entries& entries = result.description.entries;
  const std::vector<EntryIndex> selected = select_entries(entries, request);
  choose_engines(request, run);
  result.selected = selected;

  std::vector<Plan> plans;
  std::vector<Plan> lone_plans;
  for (const Engine engine : in_turn(result.engines)) {
    const EngineDescriptor::Traits& traits = descriptor_of(engine).traits;
    const bool can_search = traits.runs_alone || result.description.platform.threads > 1;
    (can_search ? plans : lone_plans).push_back(run.plan_for(traits.jobs.front(), engine));
  }
  share_time(plans, request.time,
             pairs_to_cover(entries, forming_pairs(entries, selected), request.cases).size() /
                 request.shard.value_or(Shard{}).count);
  take_turns(run, plans);
  for (const Plan& plan : lone_plans) {
    descriptor_of(plan.engine.value()).search_alone(run, plan);
  }
  for (const Plan& plan : plans) {
    descriptor_of(plan.engine.value()).follow_up(run, plan);
  }
  if (!request.requirements.empty()) {
    probe(run, selected, request.requirements);
  }
}

void probe_selected(const Request& request, SubjectRun& run) {
  Result& result = run.result();
  result.selected = select_entries(result.description.entries, request);
  run.grant(request.time.value_or(Seconds{}));
  probe(run, result.selected, request.requirements);
  if (result.backend->explorable) {
    explore_orders(run);
  }
  // Among many backends, one on which all is relaxed has nothing to add.
  const bool tells_orders = std::ranges::any_of(result.claims, [&](const ClaimEvidence& each) {
    return !request.any_backend || !each.held.empty();
  });
  if (result.answers.empty() && result.witnesses.empty() && !result.was_cut_short() &&
      !tells_orders) {
    throw NothingToTest(
        "nothing is left to probe: platforms differ only on float arithmetic, min, max and CAS, "
        "on weak CAS, and on CAS of a padded struct; and {}",
        result.claims.empty() ? "orders take a backend that can be explored, such as ptx"
                              : "no operation was seen to keep more than relaxed order");
  }
}

void gate_and_time(const Request& request, SubjectRun& run) {
  Result& result = run.result();
  Plan plan = run.plan_for(bench_job);
  plan.entries = forming_pairs(result.description.entries,
                               select_entries(result.description.entries, request));
  Request gated = request;
  gated.operations.clear();
  gated.time.reset();
  search_for_faults(gated, run);

  plan.known = result.witnesses;
  std::ranges::transform(result.timeouts, std::back_inserter(plan.stalled), &JobEnd::entry_set);
  const FaultIndex unsafe = unsafe_entry_sets(result.description.entries, plan);
  std::erase_if(plan.entries, [&](EntryIndex entry) { return unsafe.settles({entry}); });
  plan.budget = request.time.value_or(Seconds(2));
  plan.calls =
      request.calls.value_or(result.backend->runs_on == RunsOn::device ? 1 << 20 : 1 << 18);
  run.grant(plan.budget);
  run_in_order(run, plan);
}

}  // namespace

void probe(SubjectRun& run, const EntrySet& entries, const std::vector<Requirement>& requirements) {
  Plan plan = run.plan_for(probe_job);
  plan.entries = forming_pairs(run.seen().description.entries, entries);
  run_in_order(run, plan);
  for (const Requirement& required : requirements) {
    for (const Answer& answer : run.seen().answers) {
      if (answer.policy == required.policy && answer.side != required.side) {
        run.seen().witnesses.push_back({.kind = FindingKind::requirement,
                                        .scenario = answer.shown_by.front().scenario,
                                        .outcome = answer.shown_by.front().outcome,
                                        .shrunk = true,
                                        .unmet = Unmet{required, answer}});
      }
    }
  }
}

Result run_action(const Request& request, const Configuration& configuration,
                  const Observer& observer) {
  const auto action = request.action == Action::probe   ? probe_selected
                      : request.action == Action::bench ? gate_and_time
                                                        : search_for_faults;
  SubjectRun run(request, configuration, observer);
  return run.carry_out([&] { action(request, run); });
}

}  // namespace atomverify
