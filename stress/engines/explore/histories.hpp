// The stages of exploration that look where small scenarios on a warm subject do not: at first use,
// after or during a long history, at particular addresses, and among four threads.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Each emits candidates and evidence. A stage ends when it has done its work, which grows with the
/// plan's budget if that is open-ended. Only the plan's patience cuts it short.
void run_histories(Executor& executor, const Plan& plan, const Emit& emit);

/// The last stage. It has a worker of its own, since a subject may size its tables by the team.
void run_four_threads(Executor& executor, const Plan& plan, const Emit& emit);

/// Looks for a race that ends well, and leaves the subject such that the next call fails.
void run_second_calls(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
