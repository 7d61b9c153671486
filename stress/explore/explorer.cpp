#include "explore/explorer.hpp"

#include "explore/outcome_set.hpp"
#include "generators/shrinking.hpp"
#include "oracle/oracle.hpp"

namespace atomverify {
namespace {

/// Judges each distinct outcome once.
class Judge {
 public:
  Judge(const Execution& execution, const Scenario& scenario)
      : execution_(execution), scenario_(scenario) {}

  std::optional<Witness> operator()(RunEnd end) {
    if (end == RunEnd::completed && right_.contains(execution_.outcome())) {
      return std::nullopt;
    }
    std::optional<Witness> fault = fault_in(execution_, scenario_, end);
    if (end == RunEnd::completed && !fault) {
      right_.insert(execution_.outcome());
    }
    return fault;
  }

 private:
  const Execution& execution_;
  const Scenario& scenario_;
  OutcomeSet right_;
};

}  // namespace

std::optional<Witness> fault_in(const Execution& execution, const Scenario& scenario, RunEnd end) {
  if (end == RunEnd::too_long ||
      (end == RunEnd::completed && has_serial_order(scenario, execution.outcome()))) {
    return std::nullopt;
  }
  Witness fault{.kind = scenario.threads() == 1 ? FindingKind::hang : FindingKind::deadlock,
                .engine = Engine::explore,
                .scenario = scenario,
                .interleaving = Interleaving{execution.schedule()}};
  if (end == RunEnd::completed) {
    fault.kind = kind_of(scenario, execution.outcome());
    fault.outcome = execution.outcome();
  }
  return fault;
}

NotCovered gap_of(const BlindSpot& spot) {
  return {Engine::explore,
          {spot.entry},
          spot.kind == Blindness::wide_access
              ? "a plain access of more than 8 bytes races, and tearing cannot be explored"
              : "it changes memory by inline assembly or in a prebuilt library"};
}

Explorer::Explorer(HostExecutor& executor, std::unique_ptr<Crew> crew, WorkerState& worker_state)
    : executor_(executor),
      crew_(std::move(crew)),
      execution_(executor.subject(), *crew_, worker_state) {}

void Explorer::host(const std::function<void()>& direct) {
  execution_.host(executor_.team(), executor_.platform().threads, direct);
}

Exploration Explorer::explore(const Scenario& scenario, int place) {
  Exploration found;
  Judge judge(execution_, scenario);
  const SearchResult result =
      search(execution_, scenario, {static_cast<std::uint8_t>(place)}, {.schedules = max_schedules},
             [&](RunEnd end) {
               if (const auto& spot = execution_.blind_spot(); spot && !found.gap) {
                 found.gap = gap_of(*spot);
               }
               found.fault = judge(end);
               return found.fault.has_value();
             });
  schedules_ += result.schedules;
  if (result.end == SearchEnd::too_large || result.end == SearchEnd::unrepeatable) {
    found.gap = {Engine::explore, entries_in(scenario),
                 result.end == SearchEnd::too_large
                     ? "the schedules are too many or too long"
                     : "the same schedule takes other paths each time"};
  }
  found.exhausted = result.end == SearchEnd::exhausted && !found.gap;
  return found;
}

Witness Explorer::shrunk(Witness fault) {
  const int place = fault.interleaving->schedule.setup.place;
  shrink(Scenario(fault.scenario), [&](const Scenario& candidate) {
    std::optional<Witness> again = explore(candidate, place).fault;
    if (again) {
      fault = *again;
    }
    return again.has_value();
  });
  fault.shrunk = true;
  return fault;
}

Witness Explorer::with_fewest_switches(Witness fault) {
  const Scenario scenario = fault.scenario;
  const Schedule known = fault.interleaving->schedule;
  Judge judge(execution_, scenario);
  SearchEnd end = SearchEnd::exhausted;
  for (int limit = 0; limit < switches_in(known.choices) && end == SearchEnd::exhausted; ++limit) {
    const auto fails_within_limit = [&](RunEnd run_end) {
      std::optional<Witness> simpler = judge(run_end);
      if (!simpler || simpler->kind != fault.kind || switches_in(execution_.turns()) > limit) {
        return false;
      }
      fault.outcome = simpler->outcome;
      fault.interleaving = simpler->interleaving;
      return true;
    };
    end = search(execution_, scenario, known.setup, {Pruning::none, limit, max_schedules},
                 fails_within_limit)
              .end;
  }
  fault.interleaving->fewest_switches = end == SearchEnd::exhausted || end == SearchEnd::stopped;
  return fault;
}

}  // namespace atomverify
