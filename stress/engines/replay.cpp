// Runs one witness again.

#include "engines/judging.hpp"
#include "orders/shapes.hpp"

namespace atomverify {
namespace {

/// What went wrong on one thread may depend on the cell's address, or on the calls before.
std::optional<Witness> replay_alone(Executor& executor, const Plan& plan, Rng& rng) {
  const Witness& witness = plan.witness;
  if (witness.kind == FindingKind::never_succeeds) {
    return check_weak_cas_succeeds(executor, witness.scenario);
  }
  if (plan.target.backend->runs_on == RunsOn::interpreter) {
    return check_alone(executor, {&witness.scenario, 1});
  }
  constexpr std::uint64_t rounds = 1 << 20;
  const Deadline deadline(plan.budget);
  for (std::size_t calls = 1; calls <= 1 << 16 && (calls == 1 || !deadline.passed()); calls *= 2) {
    if (auto again = check_alone(executor, std::vector(calls, witness.scenario))) {
      return again;
    }
  }
  return provoke(executor, witness.scenario, rounds, rng, Deadline(plan.budget));
}

std::optional<Witness> replay_race(Executor& executor, const Plan& plan, Rng& rng,
                                   ReplayEvidence& evidence) {
  // Few at first, in case the subject is slow.
  std::uint32_t rounds = 64;
  const Scenario& scenario = plan.witness.scenario;
  const bool parallel = executor.platform().parallel;
  const Seconds limit = parallel ? plan.budget + plan.patience : plan.budget;
  RaceTotals& totals = evidence.totals;
  // A litmus test's control is another scenario, where the others' is another performer.
  const Scenario twin = scenario.litmus ? control_of(scenario.litmus->shape) : scenario;
  const auto control = scenario.litmus ? std::nullopt : std::optional(control_for(scenario));
  const Stopwatch stopwatch;
  do {
    rounds = std::min(stopwatch.elapsed() < plan.budget / 8 ? 2 * rounds : rounds, 4096U);
    const std::uint64_t timing = rng.word();
    const std::array trials{Trial{&scenario, std::nullopt, rounds, timing, rng.one_in(2)},
                            Trial{&twin, control, rounds, timing, true}};
    const std::vector<Tally> tallies = executor.race(trials);
    if (auto witness = judge(scenario, tallies[0])) {
      witness->rounds += totals.rounds;
      return witness;
    }
    count_trial(totals, trials[0]);
    totals.control_rounds += rounds;
    totals.control_catches += trials[0].for_evidence ? catches_in(twin, tallies[1]) : 0;
    totals.seconds = stopwatch.elapsed().count();
    // A rare fault gets as many rounds as it took to see it that often.
    evidence.sufficient =
        parallel && totals.control_catches >= required_catches &&
        totals.rounds / required_catches >= plan.witness.rounds / plan.witness.seen;
  } while (stopwatch.elapsed() < (evidence.sufficient ? plan.budget : limit));
  return std::nullopt;
}

void run_replay(Executor& executor, const Plan& plan, const Emit& emit) {
  for (const EntryIndex entry : entries_in(plan.witness.scenario)) {
    warm_up(executor, entry);
  }
  Rng rng(plan.seed);
  const bool alone = plan.witness.scenario.threads() == 1;
  ReplayEvidence evidence{.totals = {}, .sufficient = alone};
  std::optional<Witness> witness =
      alone ? replay_alone(executor, plan, rng) : replay_race(executor, plan, rng, evidence);
  if (witness) {
    witness->shrunk = plan.witness.shrunk;
    emit(*witness);
  } else {
    emit(evidence);
  }
}

}  // namespace

const Job replay_job{"replaying", run_replay};

}  // namespace atomverify
