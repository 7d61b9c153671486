// Runs scenarios and gives their outcomes to the oracle.
#pragma once

#include <optional>
#include <span>

#include "engines/plan.hpp"
#include "executor.hpp"
#include "findings/evidence.hpp"
#include "findings/witness.hpp"
#include "generators/rng.hpp"

namespace atomverify {

/// Enough for a scenario that fails far less often than the witness's to still show.
std::uint64_t rounds_to_retry(const Witness& witness);

/// Of a backend that can be explored.
Explorer& explorer_of(Executor& executor);

/// The witness that a subject's tally shows, with its most frequent wrong outcome. So many of
/// its first outcomes are known to be right.
std::optional<Witness> judge(const Scenario& scenario, const Tally& tally, std::size_t judged = 0);

/// How often a control's tally shows it caught. A lone catch counts as none: a thread that is
/// preempted gives one even where threads never run together.
std::uint64_t catches_in(const Scenario& scenario, const Tally& tally);

/// Counts a trial of the subject.
void count_trial(RaceTotals& totals, const Trial& trial);

/// Makes the entry's first call, on operands that no implementation should mind.
void warm_up(Executor& executor, EntryIndex entry);

/// Does so for each of the plan's entries, and their further orders, that earlier jobs have not
/// seen fail to return.
void warm_up(Executor& executor, const Plan& plan);

/// Takes out those that the executor cannot run, and tells what they would have tried. Returns
/// whether there were any.
bool drop_unrunnable(const Executor& executor, std::vector<Scenario>& scenarios, const Emit& emit);

/// The first witness among one-thread scenarios.
std::optional<Witness> check_alone(Executor& executor, std::span<const Scenario> scenarios);

/// Whether one of the scenario's first serial orders goes wrong even on one thread.
bool is_wrong_in_turn(Executor& executor, const Scenario& scenario);

/// A weak CAS that should swap, and fails at every one of many attempts.
std::optional<Witness> check_weak_cas_succeeds(Executor& executor, const Scenario& scenario);

/// Reruns a scenario with varied timing until it fails, or the rounds or the time are over.
std::optional<Witness> provoke(Executor& executor, const Scenario& scenario, std::uint64_t rounds,
                               Rng& rng, const Deadline& deadline);

/// The same fault in a scenario from which nothing can be dropped, unless it shows too rarely to
/// tell before the deadline.
Witness shrink_witness(Executor& executor, const Witness& witness, Rng& rng,
                       const Deadline& deadline);

}  // namespace atomverify
