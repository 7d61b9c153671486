#include "campaign/subject_run.hpp"

#include "adapter/commands.hpp"
#include "system/errors.hpp"
#include "system/subprocess.hpp"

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

/// The first line of an error that is not the machine's.
std::optional<std::string> failure_in(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const MachineError&) {
    throw;
  } catch (const Error& cause) {
    return first_line(cause.what());
  }
}

/// Whether a second core may as well build the instrumented module from the start.
bool will_instrument(const Request& request, Backend backend) {
  return !request.cases.empty() && request.threads > 1 && request.cores.size() > 1 &&
         std::ranges::any_of(request.engines_on(backend), [](Engine each) {
           return descriptor_of(each).traits.jobs.front().instrumented;
         });
}

/// Keeps the evidence of a job's workers added to what earlier ones gave.
class EvidenceSum {
 public:
  EvidenceSum(Observations& seen, std::size_t workers)
      : seen_(seen), earlier_(seen.evidence), latest_(workers), pairs_(workers) {}

  void take(std::size_t worker, const Evidence& evidence) {
    latest_.at(worker) = evidence;
    Evidence sum;
    for (const Evidence& each : latest_) {
      add_evidence(sum, each, Workers::share_the_pairs);
    }
    add_evidence(seen_.evidence = earlier_, sum, Workers::take_over);
  }

  void take(std::size_t worker, Engine engine, const PairEvidence& pairs) {
    pairs_.at(worker) = pairs;
    PairEvidence sum;
    for (const auto& each : pairs_) {
      if (!each) {
        return;  // A part of the sum would look like all of the pairs.
      }
      sum += *each;
    }
    seen_.pairs[engine] = sum;
  }

 private:
  Observations& seen_;
  Evidence earlier_;
  std::vector<Evidence> latest_;
  std::vector<std::optional<PairEvidence>> pairs_;
};

}  // namespace

Platform find_device(Backend backend, const DeviceOptions& device) {
  Platform platform;
  const Plan plan{.job = std::string(find_device_job.name),
                  .target = target_of(backend, module_of({}, {backend}), device, 1)};
  const JobEnd end = supervise(
      {&plan, 1},
      [&](std::size_t, const Event& event) { platform = std::get<Description>(event).platform; },
      Deadline());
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
    const auto adapter = adapter_to_compile(result_.subject, backend);
    if (adapter && backend->instrumentable && will_instrument(request_, backend)) {
      guess_ = likely_instrumentation(*adapter);
      early_build_.emplace(*adapter, build_target(guess_));
    }
    result_.module = module_of(result_.subject, build_target(Instrumentation::none));
  } catch (const MachineError&) {
    throw;
  } catch (const Error& cause) {
    // Under --backend all, an adapter need not be one that can be emulated or interpreted.
    if (backend->emulated && request_.any_backend) {
      throw Unavailable("{}", first_line(cause.what()));
    }
    throw;
  }
}

BuildTarget SubjectRun::build_target(Instrumentation instrumentation) const {
  return {result_.backend, result_.device.scope, result_.architecture, instrumentation};
}

const Module& SubjectRun::instrumented_module() {
  if (!result_.backend->instrumentable) {
    return result_.module;
  }
  if (!instrumented_) {
    observer_("building with instrumentation", result_);
    const Stopwatch stopwatch;
    const Instrumentation kind = is_clang(result_.description.platform.compiler)
                                     ? Instrumentation::clang
                                     : Instrumentation::gcc;
    if (std::exchange(guess_, Instrumentation::none) != kind) {
      early_build_.reset();
    }
    instrumented_ =
        early_build_ ? early_build_->finish() : module_of(result_.subject, build_target(kind));
    grant(stopwatch.elapsed());
  }
  return *instrumented_;
}

Result SubjectRun::carry_out(const std::function<void()>& body) {
  try {
    if (result_.subject.is_builtin()) {
      result_.subject.name = builtin_subject(result_.subject.name, result_.backend).name;
    }
    throw_if_interrupted();
    build();
    deadline_ = Deadline(request_.patience);
    Plan loading = plan_for(describe_job);
    const JobEnd end = run(loading);
    if (result_.description.entries.size() > max_entries) {
      throw Error("the adapter lists too many operations and types; the limit is {}", max_entries);
    }
    if (end.ending == Ending::finished) {
      body();
    }
  } catch (const Interrupted&) {
    result_.interrupted = true;
  } catch (const NothingToTest& reason) {
    result_.skipped = result_.had_nothing_to_test = request_.any_backend;
    (result_.skipped ? result_.unavailable : result_.error) = reason.what();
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
  conclude(result_, request_);
  return std::move(result_);
}

Plan SubjectRun::plan_for(const Job& job, std::optional<Engine> engine) const {
  Plan plan{.job = std::string(job.name),
            .engine = engine,
            .target = target_of(result_.backend, result_.module, result_.device, request_.threads),
            .seed = request_.seed,
            .entries = forming_pairs(result_.description.entries, result_.selected),
            .selected = result_.selected,
            .cases = request_.cases,
            .patience = request_.patience,
            .leads = engine && engine == leader_of(result_.engines),
            .itemised = request_.action == Action::matrix,
            .shard = request_.shard.value_or(Shard{}),
            .tolerance = request_.tolerance};
  plan.target.cores = request_.cores;
  plan.target.memory_model =
      request_.memory_model.value_or(result_.backend->default_memory_model());
  return plan;
}

void SubjectRun::prepare(Plan& plan) {
  if (job_named(plan.job).instrumented) {
    const MemoryModel memory_model = plan.target.memory_model;
    plan.target =
        target_of(result_.backend, instrumented_module(), result_.device,
                  std::max({2, plan.witness.scenario.threads(),
                            std::min(job_named(plan.job).threads, request_.thread_limit)}));
    plan.target.environment = result_.module.environment;
    plan.target.instrumented = true;
    plan.target.memory_model = memory_model;
  }
  plan.time_left = std::max(time_left(), plan.budget);
  // Even a run without patience has a moment for a job that has no budget.
  plan.patience = std::min(plan.patience, std::max(plan.time_left - plan.budget, grace / 5));
}

/// On a card, and under emulation, threads call on their own. The host has no warps to ask for.
void SubjectRun::exclude_whole_warp_calls(const Plan& plan) {
  const bool cannot =
      result_.backend->runs_on == RunsOn::device || result_.backend->stand_in_headers;
  for (const EntryIndex entry : plan.selected.empty() ? plan.entries : plan.selected) {
    if (cannot && result_.description.entries.at(entry).whole_warp) {
      result_.note({std::nullopt, {entry}, "only --backend ptx makes whole_warp calls"});
      excluded_.insert(entry);
    }
  }
}

void SubjectRun::exclude_custom_calls(const Plan& plan) {
  for (const EntryIndex index : plan.entries) {
    const Entry& entry = result_.description.entries.at(index);
    if (result_.backend->runs_on != RunsOn::device || !entry.custom) {
      continue;
    }
    if (result_.device.scope == Scope::system) {
      result_.note({std::nullopt, {index}, "the host can race only built-in calls on numbers"});
      excluded_.insert(index);
    } else if (plan.job == bench_job.name &&
               (entry.is_coded() || is_user_defined(entry.operation))) {
      result_.note({std::nullopt, {index}, "a device times only built-in calls on one word"});
      excluded_.insert(index);
    }
  }
}

void SubjectRun::tell_what_is_known(Plan& plan) const {
  plan.known = result_.witnesses;
  for (EntrySet* entry_set : {&plan.entries, &plan.selected}) {
    std::erase_if(*entry_set, [&](EntryIndex each) { return excluded_.contains(each); });
  }
  for (const JobEnd& timeout : result_.timeouts) {
    if (!timeout.scenario.steps.empty()) {
      plan.stalled.push_back(timeout.entry_set);
    }
  }
  for (const NotCovered& gap : result_.not_covered) {
    if (!gap.engine) {
      plan.stalled.push_back(gap.entry_set);
    }
  }
}

void SubjectRun::brief(std::span<Plan> plans) {
  const Plan& plan = plans.front();
  exclude_whole_warp_calls(plan);
  exclude_custom_calls(plan);
  for (Plan& each : plans) {
    tell_what_is_known(each);
    prepare(each);
  }
  observer_(plan.job, result_);
}

JobEnd SubjectRun::try_out(const Plan& plan, const Emit& listen) {
  Plan prepared = plan;
  prepare(prepared);
  return supervise(
      {&prepared, 1}, [&](std::size_t, const Event& event) { listen(event); }, deadline_);
}

void SubjectRun::glance(Plan plan) {
  // A deadlock is for exploration to prove, and must not be waited for here.
  constexpr Seconds overtime{0.05};
  brief({&plan, 1});
  EvidenceSum sum(result_, 1);
  std::stop_source sighted;
  const EmitFrom take = [&](std::size_t, const Event& event) {
    if (const auto* evidence = std::get_if<Evidence>(&event)) {
      sum.take(0, *evidence);
    } else if (const auto* witness = std::get_if<Witness>(&event); witness && !result_.sighting) {
      result_.sighting.emplace(*witness).engine = plan.engine.value();
      sighted.request_stop();
      observer_(plan.job, result_);
    }
  };
  failure_in([&] {
    supervise({&plan, 1}, take, Deadline(plan.budget + overtime - grace), {}, sighted.get_token());
  });
}

std::optional<std::string> SubjectRun::failure_of(const Plan& plan, const Emit& listen) {
  return failure_in([&] { try_out(plan, listen); });
}

JobEnd SubjectRun::run_all(std::span<Plan> plans, const Emit& listen) {
  const Plan& plan = plans.front();
  brief(plans);
  EvidenceSum sum(result_, plans.size());
  std::vector<std::size_t> last_witness(plans.size());
  const EmitFrom take = [&](std::size_t worker, const Event& event) {
    if (const auto* evidence = std::get_if<Evidence>(&event)) {
      sum.take(worker, *evidence);
    } else if (const auto* pairs = std::get_if<PairEvidence>(&event)) {
      sum.take(worker, plan.engine.value(), *pairs);
    } else if (const auto* shrunk = std::get_if<Shrunk>(&event)) {
      Witness& witness = result_.witnesses.at(last_witness[worker]) = shrunk->witness;
      witness.engine = plan.engine.value_or(Engine{});
    } else {
      last_witness[worker] =
          std::holds_alternative<Witness>(event) ? result_.witnesses.size() : last_witness[worker];
      record(event, plan);
    }
    listen(event);
    observer_(plan.job, result_);
  };
  JobEnd end = supervise(plans, take, deadline_);
  if (end.ending == Ending::spun) {
    end = confirm_hang(end, take);
  } else if (end.ending != Ending::finished && end.scenario.steps.empty() &&
             !end.entry_set.empty()) {
    // A kernel that ran many scenarios does not tell which is to blame.
    Plan singly = plan;
    singly.target.one_at_a_time = true;
    singly.patience = {};
    if (const JobEnd second = supervise({&singly, 1}, take, deadline_); second.is_resumable()) {
      end = second;
    }
  }
  record_ending(end, plan);
  return end;
}

/// Only a second time, alone in a fresh process and with twice the allowance, is it a hang.
JobEnd SubjectRun::confirm_hang(const JobEnd& first, const EmitFrom& emit) {
  observer_("confirming a hang", result_);
  Plan again = plan_for(replay_job);
  again.witness.scenario = first.scenario;
  const Allowance usual;
  JobEnd second =
      supervise({&again, 1}, emit, deadline_, {2 * usual.first_call, 2 * usual.later_call});
  if (second.ending != Ending::finished) {
    return second;
  }
  return {Ending::stalled, first.scenario,
          "it used " + first.detail + ", but returned when run again", first.entry_set};
}

void SubjectRun::record(const Event& event, const Plan& plan) {
  if (const auto* description = std::get_if<Description>(&event)) {
    result_.description = *description;
  } else if (const auto* witness = std::get_if<Witness>(&event)) {
    result_.witnesses.emplace_back(*witness).engine = plan.engine.value_or(Engine{});
  } else if (const auto* gap = std::get_if<NotCovered>(&event)) {
    result_.note({plan.engine, gap->entry_set, gap->why});
  } else if (const auto* use = std::get_if<Unexercised>(&event)) {
    result_.unexercised.insert(*use);
  } else if (const auto* answer = std::get_if<Answer>(&event)) {
    result_.answers.push_back(*answer);
  } else if (const auto* claim = std::get_if<ClaimEvidence>(&event)) {
    result_.claims.emplace_back(*claim).engine = plan.engine.value_or(Engine{});
  } else if (const auto* timing = std::get_if<Timing>(&event)) {
    result_.timings.push_back(*timing);
  } else if (const auto* race = std::get_if<DataRace>(&event)) {
    // A fresh worker does not know what the last one reported.
    if (std::ranges::any_of(result_.races, [&](const DataRace& each) {
          return std::ranges::equal(each.accesses, race->accesses, {}, &RacingAccess::source,
                                    &RacingAccess::source);
        })) {
      return;
    }
    result_.races.push_back(*race);
    if (request_.fail_on_race || plan.has_witness()) {
      record(
          Witness{
              .kind = FindingKind::data_race, .scenario = race->scenario, .race = race->accesses},
          plan);
    }
  }
}

void SubjectRun::record_ending(const JobEnd& end, const Plan& plan) {
  if (end.ending == Ending::out_of_time) {
    result_.out_of_time = result_.out_of_time.value_or(plan.job);
  } else if (end.ending == Ending::not_covered) {
    result_.note({std::nullopt, end.entry_set, end.detail});
  } else if (end.ending == Ending::finished || end.schedule) {
    return;
  } else if (end.ending == Ending::stalled || end.scenario.steps.empty()) {
    result_.timeouts.push_back(end);
  } else {
    record(Witness{.kind = end.ending == Ending::spun ? FindingKind::hang : FindingKind::crash,
                   .scenario = end.scenario,
                   .detail = end.detail},
           plan);
  }
  if (end.scenario.threads() != 1) {
    return;
  }
  // After a time-out the whole adapter line goes, since each further type would cost as long again.
  const bool timed_out = end.ending == Ending::spun || end.ending == Ending::stalled;
  const Entries& entries = result_.description.entries;
  for (const EntryIndex culprit : end.entry_set) {
    for (EntryIndex index = 0; const Entry& entry : entries) {
      if (index == culprit ||
          (timed_out && same_operation(entry, entries.at(culprit)) &&
           entry.line == entries[culprit].line && entry.file == entries[culprit].file)) {
        excluded_.insert(index);
      }
      ++index;
    }
  }
}

}  // namespace atomverify
