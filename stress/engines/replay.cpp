#include "engines/replay.hpp"

#include "engines/judging.hpp"
#include "engines/storm.hpp"

namespace atomverify {
namespace {

std::optional<Witness> replay_alone(Executor& executor, const Witness& witness, Rng& rng) {
  if (witness.kind == FindingKind::never_succeeds) {
    return check_weak_cas_succeeds(executor, witness.scenario);
  }
  if (auto again = check_alone(executor, {&witness.scenario, 1})) {
    return again;
  }
  // What the stress engine found on one thread may need another address, or many calls.
  constexpr std::uint64_t rounds = 1 << 20;
  return witness.engine == Engine::sequential ? std::nullopt
                                              : provoke(executor, witness.scenario, rounds, rng);
}

std::optional<Witness> replay_race(Executor& executor, const Plan& plan, Rng& rng,
                                   ReplayEvidence& evidence) {
  constexpr std::uint32_t rounds = 4096;
  const Scenario& scenario = plan.witness.scenario;
  const bool parallel = executor.platform().parallel;
  const Seconds limit = parallel ? plan.budget + plan.patience : plan.budget;
  RaceTotals& totals = evidence.totals;
  const Stopwatch stopwatch;
  do {
    const std::uint64_t timing = rng.word();
    const std::array trials{Trial{&scenario, std::nullopt, rounds, timing, rng.one_in(2)},
                            Trial{&scenario, control_for(scenario), rounds, timing, true}};
    const std::vector<Tally> tallies = executor.race(trials);
    if (auto witness = judge(scenario, tallies[0])) {
      witness->rounds += totals.rounds;
      return witness;
    }
    count_trial(totals, trials[0]);
    totals.control_rounds += rounds;
    totals.control_catches += trials[0].for_evidence ? catches_in(scenario, tallies[1]) : 0;
    totals.seconds = stopwatch.elapsed().count();
    // A rare fault gets as many rounds as it took to see it that often.
    evidence.sufficient =
        parallel && totals.control_catches >= required_catches &&
        totals.rounds / required_catches >= plan.witness.rounds / plan.witness.seen;
  } while (stopwatch.elapsed() < (evidence.sufficient ? plan.budget : limit));
  return std::nullopt;
}

}  // namespace

void run_replay(Executor& executor, const Plan& plan, const Emit& emit) {
  for (const EntryIndex entry : entries_in(plan.witness.scenario)) {
    warm_up(executor, entry);
  }
  if (plan.witness.engine == Engine::storm) {
    run_storms(executor, plan, [&](const Event& event) {
      const auto* storms = std::get_if<StormEvidence>(&event);
      emit(storms == nullptr ? event : Event(ReplayEvidence{storms->totals, storms->suffices()}));
    });
    return;
  }
  Rng rng(plan.seed);
  const bool alone = plan.witness.scenario.threads() == 1;
  ReplayEvidence evidence{.totals = {}, .sufficient = alone};
  std::optional<Witness> witness = alone ? replay_alone(executor, plan.witness, rng)
                                         : replay_race(executor, plan, rng, evidence);
  if (witness) {
    witness->shrunk = plan.witness.shrunk;
    emit(*witness);
  } else {
    emit(evidence);
  }
}

}  // namespace atomverify
