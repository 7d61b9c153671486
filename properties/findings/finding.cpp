#include "findings/finding.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "findings/fault_index.hpp"

namespace atomverify {

bool is_better_proof(const Defect& candidate, const Defect& held) {
  const auto bulk = [](const Defect& defect) {
    return std::tuple(defect.scenario.steps.size(), !defect.shrunk, !defect.interleaving);
  };
  return bulk(candidate) < bulk(held);
}

std::string finding_id(const Entries& entries, const Defect& defect) {
  std::string id(name_of(defect.symptom));
  for (char joint = ':';
       const Label& operation : labels_of(entries, cast_of(defect.scenario), operation_label)) {
    id += std::exchange(joint, '+') + operation.name;
  }
  if (defect.unmet) {
    id.append(":").append(name_of(defect.unmet->required.policy));
  }
  if (implies(weakest_case(entries, defect.scenario), Case::types_mixed)) {
    id += ":mixed-types";
  }
  return id;
}

Finding finding_of(const Entries& entries, const Defect& defect) {
  return {finding_id(entries, defect),
          defect,
          weakest_case(entries, defect.scenario),
          {cast_of(defect.scenario)}};
}

std::vector<Finding> group_into_findings(const Entries& entries, const std::vector<Defect>& defects,
                                         Tolerance tolerance) {
  FaultIndex faults(entries);
  for (const Defect& defect : defects) {
    if (settles_its_cast(defect, tolerance)) {
      faults.add(cast_of(defect.scenario));
    }
  }
  std::vector<Finding> findings;
  for (const Defect& defect : defects) {
    const Cast cast = cast_of(defect.scenario);
    if (defect.symptom == Symptom::not_atomic && faults.has_simpler_cause(cast)) {
      continue;
    }
    const std::string id = finding_id(entries, defect);
    const auto finding = std::ranges::find(findings, id, &Finding::id);
    if (finding == findings.end()) {
      findings.push_back(finding_of(entries, defect));
      continue;
    }
    if (is_better_proof(defect, finding->witness)) {
      finding->witness = defect;
    }
    if (std::ranges::find(finding->casts, cast) == finding->casts.end()) {
      finding->casts.push_back(cast);
    }
  }
  return findings;
}

}  // namespace atomverify
