// Asks each entry which side it takes where platforms may differ.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Emits answers, entry by entry, and a witness for one whose result no side permits.
void run_probe(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
