// The gate: does this subject keep this contract on this backend?
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

Result run_gate(const Request& request, Backend backend, const Observer& observer);

}  // namespace atomverify
