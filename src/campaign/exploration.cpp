#include "campaign/exploration.hpp"

namespace atomverify {
namespace {

/// Each costs seconds, and a library that waits unseen tends to do so everywhere.
constexpr int max_unseen_waits = 2;

}  // namespace

void Exploring::search(Plan plan) {
  const Stopwatch stopwatch;
  const Seconds budget = plan.budget;
  const int threads = plan.target.threads;
  std::vector<Cast> avoided;
  const auto take_lead = [&](const Defect& lead) {
    if (const auto defect = confirm(lead)) {
      result_.defects.push_back(*defect);
    } else {
      avoided.push_back(cast_of(lead.scenario));
      note({Engine::explore, avoided.back(), "what failed on fibers did not fail on real threads"});
    }
  };
  for (int restart = 0, waits = 0; restart <= max_restarts && waits < max_unseen_waits; ++restart) {
    const Plan fresh = run_.instrumented_plan(Job::explore, threads);
    plan.known = fresh.known;
    plan.stalled = fresh.stalled;
    plan.stalled.insert(plan.stalled.end(), avoided.begin(), avoided.end());
    plan.budget = budget - stopwatch.elapsed();
    const JobEnd end = follow(plan, take_lead, [&](const Event& event) {
      if (const auto* gap = std::get_if<Gap>(&event)) {
        note(*gap);
      } else {
        result_.explore = std::get<ExploreEvidence>(event);
      }
    });
    if (end.ending == Ending::finished || end.cast.empty()) {
      return;
    }
    if (end.ending == Ending::stalled) {
      ++waits;
      avoided.push_back(end.cast);
      note({Engine::explore, end.cast, "it waits in inline assembly or in a prebuilt library"});
    }
  }
}

void Exploring::explain_findings(Tolerance tolerance) {
  const Entries& entries = result_.description.entries;
  const auto is_covered = [&](const Cast& cast) {
    return std::ranges::none_of(
        result_.gaps, [&](const Gap& gap) { return std::ranges::includes(cast, gap.cast); });
  };
  for (const Finding& finding : group_into_findings(entries, result_.defects, tolerance)) {
    Defect witness = finding.witness;
    if (witness.engine != Engine::stress || !witness.outcome ||
        !is_covered(cast_of(witness.scenario))) {
      continue;
    }
    const std::optional<Defect> explained = explain(witness.scenario).defect;
    if (explained && explained->symptom == witness.symptom) {
      witness.outcome = explained->outcome;
      witness.interleaving = explained->interleaving;
      result_.defects.push_back(witness);
    }
  }
}

Exploring::Explanation Exploring::explain(const Scenario& scenario) {
  Plan plan = run_.instrumented_plan(Job::explain, scenario.threads());
  plan.witness.scenario = scenario;
  Explanation explanation;
  follow(
      plan, [&](const Defect& lead) { explanation.defect = confirm(lead); },
      [&](const Event& event) { explanation.evidence = std::get<ReplayEvidence>(event); });
  return explanation;
}

JobEnd Exploring::follow(const Plan& plan, const std::function<void(const Defect&)>& on_lead,
                         const Emit& on_evidence) {
  JobEnd end = run_.run(plan, "exploring", [&](const Event& event) {
    if (const auto* lead = std::get_if<Lead>(&event)) {
      on_lead(lead->defect);
    } else {
      on_evidence(event);
    }
  });
  if (end.ending == Ending::crashed && end.schedule && !end.scenario.steps.empty()) {
    on_lead({.symptom = Symptom::crash,
             .engine = Engine::explore,
             .scenario = end.scenario,
             .interleaving = Interleaving{*end.schedule}});
  }
  return end;
}

std::optional<Defect> Exploring::confirm(const Defect& lead) {
  const std::string id = finding_id(result_.description.entries, lead);
  Plan plan = run_.instrumented_plan(Job::confirm, lead.scenario.threads());
  plan.known.clear();
  plan.witness = lead;
  // Further types of a finding that is already proven need not spin as long.
  plan.budget = Seconds(proven_.contains(id) ? 0.02 : 1);
  std::optional<Defect> shown;
  Defect so_far = lead;
  const JobEnd end = supervise(plan, [&](const Event& event) {
    if (const auto* progress = std::get_if<Lead>(&event)) {
      so_far = progress->defect;
    } else {
      shown = std::get<Defect>(event);
    }
  });
  if (end.ending == Ending::crashed && lead.symptom == Symptom::crash) {
    shown = so_far;
    shown->detail = end.detail;
  }
  if (shown) {
    proven_.insert(id);
  }
  return shown;
}

void Exploring::note(const Gap& gap) {
  if (std::ranges::none_of(result_.gaps, [&](const Gap& each) { return each.cast == gap.cast; })) {
    result_.gaps.push_back(gap);
  }
}

}  // namespace atomverify
