#include "explore/ptx/explorer.hpp"

#include <utility>

#include "executor.hpp"
#include "explore/ptx/stale_reads.hpp"
#include "explore/ptx/story.hpp"
#include "explore/sampling.hpp"
#include "explore/starving.hpp"
#include "ptx/diagnosis.hpp"

namespace atomverify::ptx {
namespace {

constexpr std::size_t max_model_bytes = std::size_t{32} << 20;
constexpr const char* unjudged_companions =
    "a whole_warp call with no neutral operand, on a value that the calls do not trace";

}  // namespace

/// One scenario in one placement.
class PtxExplorer::Search {
 public:
  Search(PtxExplorer& explorer, const Task& task, Placement placement,
         StateSpace::Story* story = nullptr)
      : explorer_(explorer),
        scenario_(task.scenario),
        deadline_(task.deadline),
        effort_(task.effort),
        setup_{placement.place()},
        space_(explorer.subject_, explorer.interpreter_, scenario_, placement, task.start, story),
        graph_(space_),
        judge_(scenario_) {}

  /// Finds any failure, or else the simplest of one kind.
  std::optional<Witness> run(std::optional<FindingKind> wanted = std::nullopt) {
    return find(wanted, [&](const auto& goals) { return graph_.path_to(goals); });
  }

  /// After a `run` that found nothing, goes on to the failures that need a stale read.
  std::optional<Witness> run_weak(std::optional<FindingKind> wanted = std::nullopt) {
    if (end_ != StateGraph::End::exhausted || has_goals_ || space_.moves().empty()) {
      return std::nullopt;
    }
    if (explorer_.model_states_.bytes() > max_model_bytes) {
      explorer_.model_states_ = {};
    }
    StaleReads reads(space_, explorer_.model_states_);
    const StateGraph::End added = reads.add_to(graph_, deadline_, effort_);
    explorer_.totals_.stale_reads += reads.taken();
    std::optional<Witness> failure;
    if (space_.size() > counted_) {
      setup_.model = explorer_.subject_.model;
      failure = find(wanted, [&](const auto& goals) { return reads.path_to(graph_, goals); });
    }
    end_ = added == StateGraph::End::exhausted ? end_ : added;
    return failure;
  }

  /// Of a state that is not running.
  std::optional<Witness> failure_at(Id id) {
    Witness failure{.kind = FindingKind::crash, .scenario = scenario_};
    if (const Status status = space_.status(id); status != Status::completed) {
      failure.detail = cause_of_stop(explorer_.subject_.program, space_.stopped_lane(id).thread);
      if (status == Status::faulted) {
        return failure;
      }
      unsupported_ = failure.detail;
      return std::nullopt;
    }
    Outcome outcome = space_.outcome(id);
    failure.storm_proof = judge_companions(scenario_, space_.companion_replies(id), outcome);
    if (failure.storm_proof) {
      failure.kind = scenario_.threads() == 1 ? FindingKind::wrong_result : FindingKind::not_atomic;
      return failure;
    }
    return judge_(RunEnd::completed, outcome, {});
  }

  /// Of a state from which no path ends.
  std::optional<Witness> wait_at(Id id) {
    FindingKind kind = kind_of_wait(scenario_);
    for (const Happening& wait : space_.waits(id)) {
      const Thread& thread = wait.lane->thread;
      // The interpreter's clock stands still while a lane polls.
      if (thread.clock != 0) {
        unsupported_ = at_line("a wait that the clock may end", line_of(thread));
        return std::nullopt;
      }
      kind = wait.lanes != 0 || thread.event.kind == EventKind::block_barrier
                 ? FindingKind::deadlock
                 : kind;
    }
    return Witness{.kind = kind, .scenario = scenario_};
  }

  [[nodiscard]] StateSpace& space() { return space_; }
  [[nodiscard]] StateGraph& graph() { return graph_; }
  [[nodiscard]] StateGraph::End end() const { return end_; }
  /// Empty unless some lane reached what the interpreter lacks.
  [[nodiscard]] const std::string& unsupported() const { return unsupported_; }

 private:
  /// Expands the states that are new.
  std::optional<Witness> find(
      std::optional<FindingKind> wanted,
      const std::function<StateGraph::Path(const std::vector<bool>& goals)>& path_to) {
    std::vector<bool> goals;
    end_ = graph_.expand(deadline_, effort_, [&](Id id) {
      ++explorer_.totals_.schedules;
      const std::optional<Witness> failure = failure_at(id);
      if (failure && failure->kind == wanted.value_or(failure->kind)) {
        goals.resize(id + 1);
        goals[id] = true;
      }
      return failure && !wanted;
    });
    explorer_.totals_.states += space_.size() - std::exchange(counted_, space_.size());
    explorer_.worker_state_.move_on();
    const bool stuck = goals.empty();
    if (stuck) {
      goals = graph_.stuck_states();
    }
    has_goals_ = std::ranges::find(goals, true) != goals.end();
    if (!has_goals_) {
      return std::nullopt;
    }
    StateGraph::Path path = path_to(goals);
    const int switches = switches_in(path.choices);
    if (stuck) {
      graph_.run_into_wait(path, scenario_.threads());
    }
    std::optional<Witness> failure = stuck ? wait_at(path.end) : failure_at(path.end);
    if (!failure || failure->kind != wanted.value_or(failure->kind)) {
      return std::nullopt;
    }
    failure->interleaving = {.schedule = {setup_, path.choices},
                             .fewest_switches = end_ == StateGraph::End::exhausted &&
                                                switches == switches_in(path.choices)};
    return failure;
  }

  PtxExplorer& explorer_;
  const Scenario& scenario_;
  Deadline deadline_;
  Effort effort_;
  RunSetup setup_;
  StateSpace space_;
  StateGraph graph_;
  Judge judge_;
  StateGraph::End end_{};
  /// The states that are in the explorer's totals.
  Id counted_ = 0;
  bool has_goals_ = false;
  std::string unsupported_;
};

void PtxExplorer::give_up(const Scenario& scenario, const std::string& cause) {
  worker_state_.enter(Activity::race, scenario);
  throw JobFailure(FailureKind::not_covered, cause);
}

/// Entries whose smallest scenarios have no end are only searched for a fault that lies near.
Effort PtxExplorer::effort_for(const Scenario& scenario) const {
  const bool hopeless = std::ranges::any_of(unbounded_, [&](const EntrySet& each) {
    return std::ranges::includes(entries_in(scenario), each);
  });
  return hopeless ? Effort::brief : Effort::full;
}

std::optional<PtxExplorer::Task> PtxExplorer::task_for(const Scenario& scenario, int place,
                                                       Deadline deadline) {
  if (!FrameSite::exists(subject_, scenario) ||
      is_upset_by_companions(subject_.entries, scenario) ||
      !can_judge_companions(subject_.entries, scenario) ||
      (scenario.setting.series && !DirectMachine::can_run(subject_, scenario))) {
    return std::nullopt;
  }
  const int variant = Placement::of(place).variant;
  std::optional<RunMemory> start = histories_.start_of(scenario, variant, deadline);
  if (!start) {
    return std::nullopt;
  }
  return Task{scenario, variant, std::move(*start), effort_for(scenario), deadline};
}

Exploration PtxExplorer::explore(const Scenario& scenario, int place, Deadline deadline) {
  if (!can_judge_companions(subject_.entries, scenario)) {
    return {.not_covered = NotCovered{std::nullopt, entries_in(scenario), unjudged_companions}};
  }
  const std::optional<Task> task = task_for(scenario, place, deadline);
  return task ? carry_out(*task, subject_.model, Quota{}.samples) : Exploration{};
}

Exploration PtxExplorer::explore_within(const Scenario& scenario, int place, Quota quota,
                                        Deadline deadline) {
  // In the time for one access on the host.
  constexpr std::uint64_t effort_per_state = 8;
  constexpr std::uint64_t instructions_per_effort = 16;
  const std::uint64_t states = totals_.states;
  const std::uint64_t instructions = interpreter_.counts().instructions;
  Exploration found;
  if (std::optional<Task> task = task_for(scenario, place, deadline)) {
    task->effort = Effort::brief;
    found = carry_out(*task, MemoryModel::sc, quota.samples);
  }
  found.effort += effort_per_state * (totals_.states - states) +
                  (interpreter_.counts().instructions - instructions) / instructions_per_effort;
  return found;
}

std::vector<Habits> PtxExplorer::habits_of(std::span<const Scenario> solos, Deadline deadline) {
  std::vector<Habits> habits;
  for (const Scenario& solo : solos) {
    habits.push_back(histories_.habits_of(solo, deadline));
  }
  return deadline.passed() ? std::vector<Habits>() : habits;
}

Exploration PtxExplorer::carry_out(const Task& task, MemoryModel model, std::uint64_t samples) {
  if (task.scenario.setting.series) {
    return run_directly(task, 0);
  }
  Exploration found = search_states(task, model);
  if (!found.not_covered || !DirectMachine::can_run(subject_, task.scenario)) {
    return found;
  }
  Exploration sampled = run_directly(task, samples);
  if (!sampled.candidate) {
    found.not_covered->why += sampled.sampled ? ", so its schedules were only sampled" : "";
    sampled.not_covered = found.not_covered;
  }
  return sampled;
}

/// The schedules that starve a call if there is a series, and else samples.
Exploration PtxExplorer::run_directly(const Task& task, std::uint64_t samples) {
  DirectMachine machine(subject_, interpreter_, task.scenario, task.variant, task.start,
                        task.deadline);
  Judge judge(task.scenario);
  std::optional<Witness> candidate;
  const auto fails = [&](RunEnd end) {
    worker_state_.move_on();
    candidate = failure_of(machine, end, judge);
    return candidate.has_value();
  };
  SearchResult result{SearchEnd::too_large};
  if (const std::optional<Series>& series = task.scenario.setting.series) {
    result = starve(machine, series->interference, fails);
  } else {
    run_samples(machine, samples, fails, result);
  }
  totals_.schedules += result.schedules;
  return {.exhausted = result.end == SearchEnd::exhausted,
          .candidate = candidate,
          .sampled = result.sampled,
          .effort = result.effort};
}

std::optional<Witness> PtxExplorer::failure_of(const DirectMachine& machine, RunEnd end,
                                               Judge& judge) {
  std::optional<Witness> failure = judge(end, machine.outcome(), machine.schedule());
  if (const LaneState* stopped = machine.stopped_lane(); failure && stopped != nullptr) {
    failure->kind = FindingKind::crash;
    failure->detail = cause_of_stop(subject_.program, stopped->thread);
    if (stopped->thread.event.kind != EventKind::fault) {
      give_up(failure->scenario, failure->detail);
    }
  }
  return failure;
}

Exploration PtxExplorer::search_states(const Task& task, MemoryModel model) {
  const Scenario& scenario = task.scenario;
  Exploration found{.exhausted = true};
  std::string unsupported;
  for (const Layout layout : layouts_for(subject_, scenario)) {
    Search search(*this, task, {layout, task.variant});
    if (std::optional<Witness> candidate = search.run()) {
      return {.candidate = std::move(candidate)};
    }
    // It stands only if no layout has a failure that needs no model.
    if (!found.candidate && model != MemoryModel::sc) {
      found.candidate = search.run_weak();
    }
    unsupported = unsupported.empty() ? search.unsupported() : unsupported;
    found.exhausted = found.exhausted && search.end() == StateGraph::End::exhausted;
    if (search.end() == StateGraph::End::too_large) {
      found.not_covered = {std::nullopt, entries_in(scenario),
                           "its states are too many, as when a spin counts its laps"};
      if (scenario.steps.size() <= 2 && task.effort == Effort::full) {
        unbounded_.insert(entries_in(scenario));
      }
    }
    if (!search.space().depends_on_layout()) {
      break;
    }
  }
  if (found.candidate) {
    return {.candidate = std::move(found.candidate)};
  }
  if (!unsupported.empty()) {
    give_up(scenario, unsupported);
  }
  return found;
}

/// A failure that needs none of the ISA's rarer freedoms is the better proof, in any layout.
Witness PtxExplorer::with_fewest_switches(Witness candidate, Deadline deadline) {
  const Schedule& known = candidate.interleaving.value().schedule;
  const Placement found = Placement::of(known.setup.place);
  const std::optional<Task> task = task_for(candidate.scenario, known.setup.place, deadline);
  if (!task || candidate.scenario.setting.series) {
    return candidate;
  }
  const auto simplest_in = [&](Placement placement) {
    Search search(*this, *task, placement);
    std::optional<Witness> failure = search.run(candidate.kind);
    return failure || !has_stale_read(known) ? failure : search.run_weak(candidate.kind);
  };
  std::optional<Witness> simplest;
  for (const Layout layout : layouts_for(subject_, candidate.scenario)) {
    if (!simplest) {
      simplest = simplest_in({layout, found.variant, Freedom::usual});
    }
  }
  if (!simplest) {
    simplest = simplest_in(found);
  }
  if (simplest) {
    simplest->shrunk = candidate.shrunk;
  }
  return simplest.value_or(candidate);
}

std::optional<Witness> PtxExplorer::rerun(const Witness& candidate, Deadline deadline) {
  const Interleaving& known = candidate.interleaving.value();
  const Placement placement = Placement::of(known.schedule.setup.place);
  const std::optional<Task> task = task_for(candidate.scenario, placement.place(), deadline);
  if (!task ||
      std::ranges::count(layouts_for(subject_, candidate.scenario), placement.layout) == 0) {
    return std::nullopt;
  }
  if (const std::optional<Series>& series = candidate.scenario.setting.series) {
    return rerun_series(*task, *series, candidate);
  }
  StateSpace::Story story;
  Search search(*this, *task, placement, &story);
  StateSpace& space = search.space();
  const std::optional<Id> reached = follow_schedule(space, model_states_, known.schedule.choices);
  if (!reached) {
    return std::nullopt;
  }
  const Id id = *reached;
  space.end_story();
  std::optional<Witness> shown;
  if (space.status(id) != Status::running) {
    shown = search.failure_at(id);
  } else {
    search.graph().expand(deadline, Effort::full, [](Id) { return false; });
    shown = search.graph().stuck_states()[id] ? search.wait_at(id) : std::nullopt;
    std::ranges::copy(space.waits(id), std::back_inserter(story));
  }
  if (shown) {
    shown->shrunk = candidate.shrunk;
    shown->interleaving = {.schedule = known.schedule,
                           .fewest_switches = known.fewest_switches,
                           .latitude = latitude_in(story)};
    tell(subject_, space.lane_states(), story, *shown->interleaving);
  }
  return shown;
}

std::optional<Witness> PtxExplorer::rerun_series(const Task& task, const Series& series,
                                                 const Witness& candidate) {
  DirectMachine machine(subject_, interpreter_, task.scenario, task.variant, task.start,
                        task.deadline);
  StateSpace::Story story;
  machine.tell_to(story);
  Starver starver(machine, series.interference, candidate.interleaving.value().schedule);
  Judge judge(task.scenario);
  std::optional<Witness> shown = failure_of(machine, machine.run(starver), judge);
  if (shown) {
    shown->shrunk = candidate.shrunk;
    tell(subject_, machine.lane_states(), story, shown->interleaving.value());
  }
  return shown;
}

void PtxExplorer::confirm(const Confirmation& confirmation) {
  confirmation.on_end(rerun(confirmation.candidate, confirmation.deadline));
}

Outcome PtxExplorer::run_alone(const Scenario& scenario) {
  if (!can_judge_companions(subject_.entries, scenario)) {
    give_up(scenario, unjudged_companions);
  }
  if (is_upset_by_companions(subject_.entries, scenario)) {
    give_up(scenario, upsetting_values);
  }
  // One thread has no choices, so its states are a chain.
  Search search(*this, {scenario}, {Layout::warps, 0});
  StateSpace& space = search.space();
  search.graph().expand({}, Effort::full, [](Id) { return true; });
  worker_state_.move_on();
  if (const Id last = space.size() - 1; space.status(last) == Status::completed) {
    Outcome outcome = space.outcome(last);
    if (!judge_companions(scenario, space.companion_replies(last), outcome)) {
      return outcome;
    }
  }
  const Exploration found = explore(scenario, 0, {});
  std::optional<Witness> shown =
      found.candidate ? rerun(with_fewest_switches(*found.candidate, {}), {}) : std::nullopt;
  if (!shown) {
    give_up(scenario, "a call that runs for too long");
  }
  throw Misbehaviour(*shown);
}

}  // namespace atomverify::ptx
