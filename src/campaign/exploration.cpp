#include "campaign/exploration.hpp"

namespace atomverify {
namespace {

/// Each costs seconds, and a library that waits unseen tends to do so everywhere.
constexpr int max_unseen_waits = 2;

}  // namespace

void Exploring::search(Plan plan) {
  const Stopwatch stopwatch;
  const Seconds budget = plan.budget;
  const Seconds first_round = plan.first_round;
  const Deadline deadline = deadline_after(budget);
  // The rest is for confirming what the search finds last.
  plan.overtime = (deadline.left() - budget) / 2;
  const int threads = plan.target.threads;
  std::vector<EntrySet> avoided;
  const auto take_candidate = [&](const Witness& candidate) {
    if (const auto witness = confirm(candidate, deadline)) {
      result_.witnesses.push_back(*witness);
    } else {
      avoided.push_back(entries_in(candidate.scenario));
      note({Engine::explore, avoided.back(),
            deadline.passed() ? "a failure was met, but --patience left no time to confirm it"
                              : "a failure was met, but could not be confirmed on real threads"});
    }
  };
  for (int restart = 0, waits = 0; restart <= max_restarts && waits < max_unseen_waits; ++restart) {
    const Plan fresh = run_.instrumented_plan(Job::explore, threads);
    plan.known = fresh.known;
    plan.stalled = fresh.stalled;
    plan.stalled.insert(plan.stalled.end(), avoided.begin(), avoided.end());
    plan.budget = budget - stopwatch.elapsed();
    plan.first_round = first_round - stopwatch.elapsed();
    const JobEnd end = follow(plan, take_candidate, [&](const Event& event) {
      if (const auto* gap = std::get_if<NotCovered>(&event)) {
        note(*gap);
      } else {
        result_.explore = std::get<ExploreEvidence>(event);
      }
    });
    if (end.ending == Ending::finished || end.entry_set.empty()) {
      return;
    }
    if (end.ending == Ending::stalled) {
      ++waits;
      avoided.push_back(end.entry_set);
      note(
          {Engine::explore, end.entry_set, "it waits in inline assembly or in a prebuilt library"});
    }
    if (deadline.passed()) {
      return;
    }
  }
}

void Exploring::explain_findings(Tolerance tolerance) {
  const Entries& entries = result_.description.entries;
  const auto is_covered = [&](const EntrySet& entry_set) {
    return std::ranges::none_of(result_.not_covered, [&](const NotCovered& gap) {
      return std::ranges::includes(entry_set, gap.entry_set);
    });
  };
  const Deadline deadline = deadline_after({});
  for (const Finding& finding : group_into_findings(entries, result_.witnesses, tolerance)) {
    Witness witness = finding.witness;
    if (witness.engine != Engine::stress || !witness.outcome || deadline.passed() ||
        !is_covered(entries_in(witness.scenario))) {
      continue;
    }
    const std::optional<Witness> explained = explain(witness.scenario, deadline).witness;
    if (explained && explained->kind == witness.kind) {
      witness.outcome = explained->outcome;
      witness.interleaving = explained->interleaving;
      result_.witnesses.push_back(witness);
    }
  }
}

Deadline Exploring::deadline_after(Seconds budget) const {
  // Starting a worker and following one schedule needs no patience.
  return Deadline(budget + run_.plan_for(Job::confirm).patience + Seconds(1));
}

Exploring::Explanation Exploring::explain(const Scenario& scenario, Deadline deadline) {
  Plan plan = run_.instrumented_plan(Job::explain, scenario.threads());
  plan.witness.scenario = scenario;
  plan.patience = deadline.left() / 2;
  Explanation explanation;
  follow(
      plan, [&](const Witness& candidate) { explanation.witness = confirm(candidate, deadline); },
      [&](const Event& event) { explanation.evidence = std::get<ReplayEvidence>(event); });
  return explanation;
}

JobEnd Exploring::follow(const Plan& plan, const std::function<void(const Witness&)>& on_candidate,
                         const Emit& on_evidence) {
  JobEnd end = run_.run(plan, "exploring", [&](const Event& event) {
    if (const auto* candidate = std::get_if<Candidate>(&event)) {
      on_candidate(candidate->witness);
    } else {
      on_evidence(event);
    }
  });
  if (end.ending == Ending::crashed && end.schedule && !end.scenario.steps.empty()) {
    on_candidate({.kind = FindingKind::crash,
                  .engine = Engine::explore,
                  .scenario = end.scenario,
                  .interleaving = Interleaving{*end.schedule}});
  }
  return end;
}

std::optional<Witness> Exploring::confirm(const Witness& candidate, Deadline deadline) {
  const std::string id = finding_id(result_.description.entries, candidate);
  if (deadline.passed() || too_slow_.contains(id)) {
    return std::nullopt;
  }
  Plan plan = run_.instrumented_plan(Job::confirm, candidate.scenario.threads());
  plan.known.clear();
  plan.witness = candidate;
  // Further types of a finding that is already proven need not stay stuck as long.
  plan.budget = Seconds(proven_.contains(id) ? 0.02 : 1);
  plan.patience = deadline.left();
  std::optional<Witness> shown;
  Witness so_far = candidate;
  const JobEnd end = supervise(plan, [&](const Event& event) {
    if (const auto* progress = std::get_if<Candidate>(&event)) {
      so_far = progress->witness;
    } else {
      shown = std::get<Witness>(event);
    }
  });
  if (end.ending == Ending::crashed && candidate.kind == FindingKind::crash) {
    shown = so_far;
    shown->detail = end.detail;
  }
  if (shown) {
    proven_.insert(id);
  } else if (!proven_.contains(id) && plan.patience - deadline.left() > Seconds(0.5)) {
    too_slow_.insert(id);
  }
  return shown;
}

void Exploring::note(const NotCovered& gap) {
  if (std::ranges::none_of(result_.not_covered, [&](const NotCovered& each) {
        return each.entry_set == gap.entry_set;
      })) {
    result_.not_covered.push_back(gap);
  }
}

}  // namespace atomverify
