// Times each entry, from all threads on one address to one address each.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Emits timings, entry by entry. Each is of at least three runs, and of more within the budget.
void run_bench(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
