// The gate: does this subject keep this contract on this backend?
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

/// Runs the engines on a subject that is loaded.
void search_for_faults(const Request& request, SubjectRun& run);

Result run_gate(const Request& request, const Configuration& configuration,
                const Observer& observer);

}  // namespace atomverify
