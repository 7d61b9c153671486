// One thread: every entry on edge values and random ones, at every offset among guard bytes.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

void run_sequential(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
