// Runs the ThreadSanitizer job.
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

/// Throws Unavailable, with the reason, unless the sanitizer starts here and reports a race.
void require_sanitizer(SubjectRun& run);

/// Takes the job's events other than witnesses. With `fail_on_race` a data race is a witness too.
void record_watch(Result& result, const Event& event, bool fail_on_race);

}  // namespace atomverify
