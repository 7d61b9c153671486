// A worker is the process in which subject code runs, so that its crash or hang leaves `verify`
// standing. Usage: worker BREADCRUMB-DESCRIPTOR < plan > events
#pragma once

#include "breadcrumb.hpp"
#include "engines/plan.hpp"

namespace atomverify {

using Work = void (*)(Executor&, Breadcrumb&, const Plan&, const Emit&);

/// Reads the plan, loads its subject, does the work, and ends the process.
[[noreturn]] void serve(int argc, char** argv, Work work);

}  // namespace atomverify
