// One fault is one finding, however many types show it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "findings/witness.hpp"
#include "model/contract.hpp"
#include "model/entry.hpp"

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
  Case weakest = Case::nothing_mixed;
  /// The claim that a weak order falls short of.
  std::optional<MemoryOrder> order;
};

/// Nothing unless it is of a kind that we know, and of these operations, whose names may hold any
/// character.
std::optional<FindingId> parse_finding_id(std::string_view id,
                                          const std::set<std::string>& operations);

Finding finding_of(const Entries& entries, const Witness& witness);

bool is_better_proof(const Witness& candidate, const Witness& held);

/// Groups witnesses by id, and leaves out races that follow from a simpler witness.
std::vector<Finding> group_into_findings(const Entries& entries,
                                         const std::vector<Witness>& witnesses,
                                         Tolerance tolerance = Tolerance::none);

/// Knows which entries have already failed together, so that one fault is not found many times.
class FaultIndex {
 public:
  explicit FaultIndex(const Entries& entries) : entries_(entries) {}

  void add(const EntrySet& entry_set);

  /// Whether a failure of `entry_set` would be nothing new: it is known, or follows from a simpler
  /// one.
  [[nodiscard]] bool settles(const EntrySet& entry_set) const {
    return entry_sets_.contains(entry_set) || has_simpler_cause(entry_set);
  }

  /// Whether some of `entry_set` fail without the others, or two of them that differ in operation
  /// and type also fail with only one of those differences.
  [[nodiscard]] bool has_simpler_cause(const EntrySet& entry_set) const;

 private:
  using Role = std::pair<std::string, std::string_view>;

  [[nodiscard]] Role role_of(EntryIndex index) const;
  [[nodiscard]] bool fails_less_mixed(EntryIndex first, EntryIndex second) const;

  const Entries& entries_;
  std::set<EntrySet> entry_sets_;
  std::set<std::pair<Role, Role>> clashes_;
};

}  // namespace atomverify
