// Real threads race small scenarios: first every pair that the cases bind, then random mixes too.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

void run_stress(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
