// Times each entry, from all threads on one address to one address each.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Emits timings, entry by entry. The budget decides how many calls a run has, and how many runs
/// there are.
void run_bench(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
