// The explore engine's jobs, on whichever machine the executor's explorer has.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Covers every pair, through the plan's patience if need be, then the deeper stages within its
/// budget. Emits candidates, what is not covered, and evidence.
void run_explore(Executor& executor, const Plan& plan, const Emit& emit);

/// Explores the scenario of the plan's witness, within its patience. Emits a candidate, or else
/// replay evidence.
void run_explain(Executor& executor, const Plan& plan, const Emit& emit);

/// Follows the schedule of the plan's witness, within its patience, and emits the witness with its
/// events if it shows. The budget is how long deadlocked threads must stay stuck. Ahead of a crash,
/// it emits the events so far as a candidate. It emits `Finished` itself, and may never return.
void run_confirm(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
