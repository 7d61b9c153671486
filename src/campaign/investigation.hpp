// The jobs that describe a subject instead of judging it: the probe and the benchmark.
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

/// An entry that crashes or hangs becomes a witness, and the rest are still asked.
std::vector<Answer> ask(SubjectRun& run, std::vector<EntryIndex> entries);

/// Adds a witness for each answer that goes against a requirement.
void hold_to(const std::vector<Requirement>& requirements, const std::vector<Answer>& answers,
             Result& result);

Result probe_subject(const Request& request, const Configuration& configuration,
                     const Observer& observer);

/// Gates every operation on the selected types, then times the selected entries.
Result bench_subject(const Request& request, const Configuration& configuration,
                     const Observer& observer);

}  // namespace atomverify
