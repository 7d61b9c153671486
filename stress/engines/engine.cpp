#include "engines/engine.hpp"

namespace atomverify {

const Job find_device_job{"finding the device"};

void emit_description(Executor& executor, const Plan&, const Emit& emit) {
  emit(Description{executor.entries(), executor.platform()});
}

const Job describe_job{"loading", emit_description};

const EngineDescriptor& descriptor_of(Engine engine) {
#define ATOMVERIFY_DESCRIPTOR(name, Type) &name##_engine(),
  static const std::array descriptors{ATOMVERIFY_ENGINES(ATOMVERIFY_DESCRIPTOR)};
#undef ATOMVERIFY_DESCRIPTOR
  return *descriptors.at(static_cast<std::size_t>(engine));
}

const Job& job_named(std::string_view name) {
  for (const Job* job : {&find_device_job, &describe_job, &probe_job, &bench_job, &replay_job}) {
    if (job->name == name) {
      return *job;
    }
  }
  for (const Engine engine : all_of<Engine>()) {
    const std::vector<Job>& jobs = descriptor_of(engine).traits.jobs;
    if (const auto job = std::ranges::find(jobs, name, &Job::name); job != jobs.end()) {
      return *job;
    }
  }
  throw std::logic_error("no job is called " + std::string(name));
}

std::vector<Engine> in_turn(std::vector<Engine> engines) {
  std::ranges::sort(engines, {}, [](Engine each) { return descriptor_of(each).traits.turn; });
  return engines;
}

std::optional<Engine> leader_of(const std::vector<Engine>& engines) {
  if (engines.empty()) {
    return std::nullopt;
  }
  return std::ranges::max(engines, {},
                          [](Engine each) { return descriptor_of(each).traits.authority; });
}

void share_time(std::span<Plan> plans, std::optional<Seconds> time, std::size_t pairs) {
  constexpr Seconds base{1.25};
  constexpr Seconds per_pair{0.0007};
  const Seconds for_pairs = per_pair * static_cast<double>(pairs);
  const Seconds whole = time.value_or(base + for_pairs);
  TimePool pool{whole, for_pairs, time.has_value()};
  for (const bool leads : {false, true}) {
    for (Plan& plan : plans) {
      if (plan.leads != leads) {
        continue;
      }
      descriptor_of(plan.engine.value()).claim_time(plan, pool);
      if (!time) {
        // The base is there for what a pass must not miss. Further findings get the pairs' part.
        plan.budget_once_decided = for_pairs * (plan.budget / whole);
      }
    }
  }
}

void EngineDescriptor::claim_time(Plan& plan, TimePool& pool) const {
  plan.budget = plan.leads ? pool.left : Seconds{};
  plan.open_ended = plan.leads && pool.set_by_user;
}

void Supervisor::run_to_end(Plan plan, std::vector<Plan> (*divide)(const Plan&)) {
  const Seconds budget = plan.budget;
  const Deadline end(budget);
  for (int restart = 0; restart <= max_restarts && seen().is_worth_going_on(); ++restart) {
    plan.budget = std::max(end.left(), budget / max_restarts);
    std::vector<Plan> plans = divide != nullptr ? divide(plan) : std::vector{plan};
    if (!run_all(plans, [](const Event&) {}).is_resumable()) {
      return;
    }
    ++plan.seed;
  }
}

ReplayEvidence Supervisor::run_replay(Plan plan) {
  ReplayEvidence evidence;
  run(plan, [&](const Event& event) {
    if (const auto* told = std::get_if<ReplayEvidence>(&event)) {
      evidence = *told;
    }
  });
  return evidence;
}

}  // namespace atomverify
