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

  void add(const Cast& cast);

  /// Whether a failure of `cast` would be nothing new: it is known, or follows from a simpler one.
  [[nodiscard]] bool settles(const Cast& cast) const {
    return casts_.contains(cast) || has_simpler_cause(cast);
  }

  /// Whether some of `cast` fail without the others, or two of them that differ in operation and
  /// type also fail with only one of those differences.
  [[nodiscard]] bool has_simpler_cause(const Cast& cast) const;

 private:
  using Role = std::pair<std::string, std::string_view>;

  [[nodiscard]] Role role_of(EntryIndex index) const;
  [[nodiscard]] bool fails_less_mixed(EntryIndex first, EntryIndex second) const;

  const Entries& entries_;
  std::set<Cast> casts_;
  std::set<std::pair<Role, Role>> clashes_;
};

}  // namespace atomverify
