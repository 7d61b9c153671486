#include "campaign/subject_run.hpp"

#include "system/errors.hpp"
#include "system/interrupt.hpp"

namespace atomverify {

SubjectRun::SubjectRun(const Request& request, Backend backend, const Subject& subject,
                       Observer observer)
    : request_(request), observer_(std::move(observer)) {
  result_.backend = backend;
  result_.subject = subject;
}

Result SubjectRun::carry_out(const std::function<void()>& body) {
  try {
    if (!result_.subject.adapter) {
      result_.subject.name = builtin_subject(result_.subject.name, result_.backend).name;
    }
    throw_if_interrupted();
    observer_("building", result_);
    result_.module = module_of(result_.subject, result_.backend);
    const JobEnd end = run(plan_for(Job::describe), "loading", [&](const Event& event) {
      result_.description = std::get<Description>(event);
    });
    if (const std::size_t count = result_.description.entries.size(); count > max_entries) {
      throw Error("the adapter lists {} operations and types; the limit is {}", count, max_entries);
    }
    if (end.ending == Ending::finished) {
      body();
    }
  } catch (const Interrupted&) {
    result_.interrupted = true;
  } catch (const std::exception& error) {
    result_.error = error.what();
  }
  return std::move(result_);
}

Plan SubjectRun::plan_for(Job job) const {
  Plan plan{.job = job,
            .target = {result_.backend, result_.module.path, request_.threads},
            .seed = request_.seed,
            .cases = request_.cases,
            .known = result_.defects,
            .patience = request_.patience};
  for (const Stall& stall : result_.stalls) {
    plan.stalled.push_back(cast_of(stall.scenario));
  }
  return plan;
}

JobEnd SubjectRun::run(const Plan& plan, std::string_view activity, const Emit& on_evidence) {
  observer_(activity, result_);
  JobEnd end = supervise(plan, [&](const Event& event) {
    if (std::holds_alternative<Defect>(event) || std::holds_alternative<Shrunk>(event)) {
      record(event);
    } else {
      on_evidence(event);
      observer_(activity, result_);
    }
  });
  if (end.ending == Ending::spun) {
    // Only a second time, alone in a fresh process and with twice the allowance, is it a hang.
    observer_("confirming a hang", result_);
    Plan again = plan_for(Job::replay);
    again.witness.scenario = end.scenario;
    const Allowance usual;
    const JobEnd second = supervise(again, [&](const Event& event) { record(event); },
                                    {2 * usual.first_call, 2 * usual.later_call});
    if (second.ending == Ending::finished) {
      end = {Ending::stalled, end.scenario,
             "it used " + end.detail + ", but returned when run again"};
    } else {
      end = second;
    }
  }
  record_mishap(end, end.scenario.threads() > 1 ? Engine::stress : Engine::sequential);
  return end;
}

void SubjectRun::record(const Event& event) {
  if (const auto* defect = std::get_if<Defect>(&event)) {
    result_.defects.push_back(*defect);
  } else if (const auto* shrunk = std::get_if<Shrunk>(&event)) {
    result_.defects.back() = shrunk->defect;
  }
}

void SubjectRun::record_mishap(const JobEnd& end, Engine engine) {
  if (end.ending == Ending::finished) {
    return;
  }
  if (end.ending == Ending::stalled || end.scenario.steps.empty()) {
    result_.stalls.push_back({end.scenario, end.detail});
    return;
  }
  result_.defects.push_back({.symptom = end.ending == Ending::spun ? Symptom::hang : Symptom::crash,
                             .engine = engine,
                             .scenario = end.scenario,
                             .detail = end.detail});
}

}  // namespace atomverify
