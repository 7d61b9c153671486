// Runs one witness again.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Emits a witness if the witness's scenario misbehaves again, and otherwise evidence. A race runs
/// for the plan's budget, and on through its patience until the control has been caught.
void run_replay(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
