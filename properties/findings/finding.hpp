// One fault is one finding, however many types show it.
#pragma once

#include <string>
#include <vector>

#include "findings/defect.hpp"
#include "model/contract.hpp"

namespace atomverify {

struct Finding {
  std::string id;
  /// The smallest proof among the defects.
  Defect witness;
  /// The finding breaks every case that implies this one.
  Case weakest = Case::nothing_mixed;
  /// The entries that failed together, for each defect of this finding.
  std::vector<Cast> casts;
  /// Why it is tolerated, if it is.
  std::optional<std::string> expected;
};

/// Such as `not-atomic:add+cas`. It depends on neither seed, machine, types nor adapter lines.
std::string finding_id(const Entries& entries, const Defect& defect);

Finding finding_of(const Entries& entries, const Defect& defect);

bool is_better_proof(const Defect& candidate, const Defect& held);

/// Groups defects by id, and leaves out races that follow from a simpler defect.
std::vector<Finding> group_into_findings(const Entries& entries, const std::vector<Defect>& defects,
                                         Tolerance tolerance = Tolerance::none);

}  // namespace atomverify
