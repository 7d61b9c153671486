// The commands that run a subject.
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

/// The gate and the matrix ask whether the subject keeps the contracts. The probe asks which sides
/// it takes. The benchmark gates every operation on the selected types, then times those selected.
Result run_action(const Request& request, const Configuration& configuration,
                  const Observer& observer);

/// A report's result that has witnesses, and where they are to run again.
struct SavedResult {
  doc::Run run;
  doc::Result result;
  Configuration configuration;
};

/// On the subject and backends that the request names, or else on the report's own. Throws Error if
/// there are none.
std::vector<SavedResult> results_to_replay(const Request& request, const std::string& path);

Result run_replay(const Request& request, const SavedResult& saved, const Observer& observer);

/// Probes the entries, and adds a witness for each answer that goes against a requirement. An entry
/// that crashes or hangs becomes a witness too, and the rest are still asked.
void probe(SubjectRun& run, const EntrySet& entries, const std::vector<Requirement>& requirements);

}  // namespace atomverify
