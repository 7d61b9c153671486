#include "findings/finding.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "findings/fault_index.hpp"

namespace atomverify {
namespace {

bool is_better_proof(const Defect& candidate, const Defect& held) {
  const auto bulk = [](const Defect& defect) {
    return std::tuple(defect.scenario.steps.size(), !defect.shrunk, !defect.interleaving);
  };
  return bulk(candidate) < bulk(held);
}

}  // namespace

std::string finding_id(const Entries& entries, const Defect& defect) {
  std::set<Operation> operations;
  for (const EntryIndex entry : cast_of(defect.scenario)) {
    operations.insert(entries.at(entry).operation);
  }
  std::string id(name_of(defect.symptom));
  for (const Operation operation : operations) {
    id += operation == *operations.begin() ? ':' : '+';
    id += name_of(operation);
  }
  if (implies(weakest_case(entries, defect.scenario), Case::types_mixed)) {
    id += ":mixed-types";
  }
  return id;
}

std::vector<Finding> group_into_findings(const Entries& entries,
                                         const std::vector<Defect>& defects) {
  FaultIndex faults(entries);
  for (const Defect& defect : defects) {
    if (defect.symptom != Symptom::data_race) {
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
      findings.push_back({id, defect, weakest_case(entries, defect.scenario), {cast}});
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
