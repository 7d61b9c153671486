#include "campaign/subject_run.hpp"

#include "adapter/commands.hpp"
#include "campaign/groups.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"

namespace atomverify {

namespace {

Target target_of(Backend backend, const Module& module, const DeviceOptions& device, int threads) {
  const bool is_opencl = backend.recipe().takes_opencl_c();
  return {.backend = backend,
          .module = module.path,
          .built_in_module = is_opencl || module.command.empty(),
          .environment = module.environment,
          .source = module.source,
          .arguments = is_opencl ? module.command : Command{},
          .threads = threads,
          .device = device};
}

std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

Engine engine_of(const Plan& plan, const Scenario& scenario) {
  if (scenario.threads() == 1) {
    return Engine::sequential;
  }
  if (plan.job == Job::tsan) {
    return Engine::tsan;
  }
  const bool storms =
      plan.job == Job::storm || (plan.job == Job::replay && plan.witness.engine == Engine::storm);
  return storms ? Engine::storm : Engine::stress;
}

}  // namespace

Platform find_device(Backend backend, const DeviceOptions& device) {
  Platform platform;
  const Plan plan{.job = Job::find_device,
                  .target = target_of(backend, module_of({}, {backend}), device, 1)};
  const JobEnd end = supervise(
      plan, [&](const Event& event) { platform = std::get<Description>(event).platform; });
  if (end.ending != Ending::finished) {
    throw Unavailable("the driver does not answer: {}", end.detail);
  }
  return platform;
}

SubjectRun::SubjectRun(const Request& request, const Configuration& configuration,
                       Observer observer)
    : request_(request), observer_(std::move(observer)), result_{configuration} {}

void SubjectRun::build() {
  const Backend backend = result_.backend;
  std::string architecture(backend->default_architecture);
  if (result_.subject.adapter && backend->find_device != nullptr && !architecture.empty()) {
    try {
      architecture = find_device(backend, result_.device).architecture;
    } catch (const Unavailable&) {
      // A backend that was asked for by name still gets its adapter compiled, and so checked.
      if (request_.any_backend) {
        throw;
      }
    }
  }
  if (result_.architecture.empty()) {
    result_.architecture = architecture;
  }
  observer_("building", result_);
  try {
    start_instrumented_build();
    result_.module = module_of(result_.subject, build_target(Instrumentation::none));
  } catch (const MachineError&) {
    throw;
  } catch (const Error& cause) {
    // Under --backend all, an adapter need not be one that can be emulated.
    if (backend->stand_in_headers && request_.any_backend) {
      throw Unavailable("{}", first_line(cause.what()));
    }
    throw;
  }
}

BuildTarget SubjectRun::build_target(Instrumentation instrumentation) const {
  return {result_.backend, result_.device.scope, result_.architecture, instrumentation};
}

void SubjectRun::start_instrumented_build() {
  const auto adapter = adapter_to_compile(result_.subject, result_.backend);
  if (adapter && result_.backend->instrumentable && request_.needs_instrumentation() &&
      request_.cores.size() > 1) {
    guess_ = likely_instrumentation(*adapter);
    early_build_.emplace(*adapter, build_target(guess_));
  }
}

Plan SubjectRun::instrumented_plan(Job job, int threads) {
  if (!instrumented_ && !result_.backend->instrumentable) {
    instrumented_ = result_.module;
  } else if (!instrumented_) {
    observer_("building with instrumentation", result_);
    const Instrumentation kind = is_clang(result_.description.platform.compiler)
                                     ? Instrumentation::clang
                                     : Instrumentation::gcc;
    if (std::exchange(guess_, Instrumentation::none) != kind) {
      early_build_.reset();
    }
    instrumented_ =
        early_build_ ? early_build_->finish() : module_of(result_.subject, build_target(kind));
  }
  Plan plan = plan_for(job);
  plan.target.module = instrumented_->path;
  plan.target.instrumented = true;
  plan.target.threads = std::max(threads, request_.explored_threads);
  return plan;
}

bool SubjectRun::can_instrument() {
  if (!can_instrument_) {
    try {
      std::size_t entries = 0;
      supervise(instrumented_plan(Job::describe, 1),
                [&](const Event& event) { entries = std::get<Description>(event).entries.size(); });
      if (entries != result_.description.entries.size()) {
        throw Error("it lists other operations");
      }
      can_instrument_ = true;
    } catch (const MachineError&) {
      throw;
    } catch (const Error& cause) {
      can_instrument_ = false;
      result_.not_covered.push_back(
          {Engine::explore, {}, "with instrumentation, " + first_line(cause.what())});
    }
  }
  return *can_instrument_;
}

Result SubjectRun::carry_out(const std::function<void()>& body) {
  try {
    if (result_.subject.is_builtin()) {
      result_.subject.name = builtin_subject(result_.subject.name, result_.backend).name;
    }
    throw_if_interrupted();
    build();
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
  } catch (const Unavailable& reason) {
    // A device that goes away in the middle of a run must not take its findings along.
    const bool started =
        !result_.selected.empty() || !result_.replays.empty() || !result_.witnesses.empty();
    (started ? result_.error : result_.unavailable) = reason.what();
    result_.skipped =
        !started &&
        (request_.any_backend || (request_.any_memory && result_.device.memory != Memory::global));
  } catch (const std::exception& error) {
    result_.error = error.what();
  }
  return std::move(result_);
}

Plan SubjectRun::plan_for(Job job) const {
  Plan plan{.job = job,
            .target = target_of(result_.backend, result_.module, result_.device, request_.threads),
            .seed = request_.seed,
            .cases = request_.cases,
            .known = result_.witnesses,
            .patience = request_.patience};
  for (const Timeout& timeout : result_.timeouts) {
    if (!timeout.scenario.steps.empty()) {
      plan.stalled.push_back(timeout.entry_set);
    }
  }
  for (const NotCovered& gap : result_.not_covered) {
    if (!gap.engine) {
      plan.stalled.push_back(gap.entry_set);
    }
  }
  return plan;
}

JobEnd SubjectRun::run(const Plan& plan, std::string_view activity, const Emit& on_evidence) {
  observer_(activity, result_);
  const Emit sort_event = [&](const Event& event) {
    if (std::holds_alternative<Witness>(event) || std::holds_alternative<Shrunk>(event)) {
      record(event);
    } else if (const auto* use = std::get_if<Unexercised>(&event)) {
      result_.unexercised.insert(*use);
    } else {
      on_evidence(event);
    }
    observer_(activity, result_);
  };
  const bool divides = plan.job == Job::stress && result_.backend->runs_on == RunsOn::host_threads;
  JobEnd end =
      divides ? supervise_in_groups(plan, request_.cores, sort_event) : supervise(plan, sort_event);
  if (end.ending == Ending::spun) {
    end = confirm_hang(end);
  } else if (end.ending != Ending::finished && end.scenario.steps.empty() &&
             !end.entry_set.empty()) {
    // A kernel that ran many scenarios does not tell which is to blame.
    Plan singly = plan;
    singly.target.one_at_a_time = true;
    singly.patience = {};
    if (const JobEnd second = supervise(singly, sort_event); second.ending != Ending::finished) {
      end = second;
    }
  }
  record_ending(end, engine_of(plan, end.scenario));
  return end;
}

/// Only a second time, alone in a fresh process and with twice the allowance, is it a hang.
JobEnd SubjectRun::confirm_hang(const JobEnd& first) {
  observer_("confirming a hang", result_);
  Plan again = plan_for(Job::replay);
  again.witness.scenario = first.scenario;
  const Allowance usual;
  JobEnd second = supervise(again, [&](const Event& event) { record(event); },
                            {2 * usual.first_call, 2 * usual.later_call});
  if (second.ending != Ending::finished) {
    return second;
  }
  return {Ending::stalled, first.scenario,
          "it used " + first.detail + ", but returned when run again", first.entry_set};
}

void SubjectRun::record(const Event& event) {
  if (const auto* witness = std::get_if<Witness>(&event)) {
    result_.witnesses.push_back(*witness);
  } else if (const auto* shrunk = std::get_if<Shrunk>(&event)) {
    result_.witnesses.at(result_.witnesses.size() - 1 - shrunk->later_witnesses) = shrunk->witness;
  }
}

void SubjectRun::record_ending(const JobEnd& end, Engine engine) {
  if (end.ending == Ending::not_covered) {
    result_.not_covered.push_back({std::nullopt, end.entry_set, end.detail});
    return;
  }
  if (end.ending == Ending::finished || end.schedule) {
    return;
  }
  if (end.ending == Ending::stalled || end.scenario.steps.empty()) {
    result_.timeouts.push_back({end.scenario, end.detail, end.entry_set});
    return;
  }
  result_.witnesses.push_back(
      {.kind = end.ending == Ending::spun ? FindingKind::hang : FindingKind::crash,
       .engine = engine,
       .scenario = end.scenario,
       .detail = end.detail});
}

}  // namespace atomverify
