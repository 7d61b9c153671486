// Up to a million calls on one address: the load that a GPU really puts on a retry loop or a lock.
#pragma once

#include "engines/plan.hpp"

namespace atomverify {

/// Goes on through the plan's patience only while the evidence that it must give alone is short.
void run_storms(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
