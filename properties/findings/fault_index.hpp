// Knows which entries have already failed together, so that one fault is not found many times.
#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "model/entry.hpp"

namespace atomverify {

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
