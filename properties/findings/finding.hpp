// One fault is one finding, however many types show it.
#pragma once

#include <string>
#include <vector>

#include "findings/witness.hpp"
#include "model/contract.hpp"

namespace atomverify {

struct Finding {
  std::string id;
  /// The smallest proof among the witnesses.
  Witness witness;
  /// The finding breaks every case that implies this one.
  Case weakest = Case::nothing_mixed;
  /// The entries that failed together, for each witness of this finding.
  std::vector<EntrySet> entry_sets;
  /// Why it is tolerated, if it is.
  std::optional<std::string> expected;
};

/// Such as `not-atomic:add+cas`. It depends on neither seed, machine, types nor adapter lines.
std::string finding_id(const Entries& entries, const Witness& witness);

/// What an id says.
struct FindingId {
  FindingKind kind{};
  std::set<std::string> operations;
  std::optional<Policy> policy;
  Case weakest{};
};

/// Nothing if it is of no kind that we know.
std::optional<FindingId> parse_finding_id(const std::string& id);

Finding finding_of(const Entries& entries, const Witness& witness);

bool is_better_proof(const Witness& candidate, const Witness& held);

/// Groups witnesses by id, and leaves out races that follow from a simpler witness.
std::vector<Finding> group_into_findings(const Entries& entries,
                                         const std::vector<Witness>& witnesses,
                                         Tolerance tolerance = Tolerance::none);

}  // namespace atomverify
