// The four readings of "atomic", and the pairs of entries that each one binds.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/names.hpp"
#include "model/scenario.hpp"

namespace atomverify {

/// What may meet on one address. In the order of the cases' numbers, 1 to 4.
enum class Case : std::uint8_t { types_mixed, nothing_mixed, everything_mixed, operations_mixed };

template <>
struct Naming<Case> {
  static constexpr std::array names{"1", "2", "3", "4"};
};

constexpr int number_of(Case contract) { return static_cast<int>(contract) + 1; }

/// The cases form a lattice: 3 implies 1 and 4, and each of those implies 2.
constexpr bool implies(Case strong, Case weak) {
  return strong == weak || strong == Case::everything_mixed || weak == Case::nothing_mixed;
}

/// Those that a fault in `weak` breaks.
inline std::set<Case> cases_implying(Case weak) {
  std::set<Case> cases;
  std::ranges::copy_if(all_of<Case>(), std::inserter(cases, cases.end()),
                       [&](Case each) { return implies(each, weak); });
  return cases;
}

inline bool any_implies(std::span<const Case> cases, Case weak) {
  return std::ranges::any_of(cases, [&](Case each) { return implies(each, weak); });
}

/// The weakest case that implies both.
constexpr Case join(Case left, Case right) {
  if (implies(left, right)) {
    return left;
  }
  return implies(right, left) ? right : Case::everything_mixed;
}

/// The weakest case under which the two may meet on one address.
Case weakest_case(const Entry& first, const Entry& second);

/// The weakest case that binds everything that happens in the scenario.
Case weakest_case(const Entries& entries, const Scenario& scenario);

/// Whether `contract` binds the two on overlapping bytes. No case binds a load or store to an
/// operation of another size, because no platform promises anything there, nor an adapter's own
/// type to another.
bool binds(Case contract, const Entry& first, const Entry& second);

enum class Relation : std::uint8_t { overlapping, adjacent };

/// Two entries to race, and where their cells lie.
struct Pair {
  /// At least as wide as `second`.
  EntryIndex first = 0;
  /// The bystander, if `first` races a plain store to the next cell.
  EntryIndex second = 0;
  Relation relation = Relation::overlapping;
  /// For overlapping cells: where the second starts within the first.
  std::uint8_t offset = 0;
  Case weakest = Case::nothing_mixed;
};
ATOMVERIFY_MEMBERS(Pair, first, second, relation, offset, weakest)

EntrySet entries_in(const Pair& pair);

/// Every pair among `selected` that needs evidence under `contract`: each relative offset of each
/// two entries that it binds, and each entry beside a neighbour. Pairs that can show nothing, such
/// as two loads, need none. Those of weaker cases come first, so that a fault is met in its
/// simplest form.
std::vector<Pair> pairs_to_cover(const Entries& entries, std::span<const EntryIndex> selected,
                                 Case contract);

/// Those that one of the cases binds. Cases 1 and 4 together are less than case 3.
std::vector<Pair> pairs_to_cover(const Entries& entries, std::span<const EntryIndex> selected,
                                 std::span<const Case> cases);

/// The control whose misbehaviour can show between these two steps.
Control control_for(const Step& first, const Step& second);

/// The control that suits the first two steps that contend, or else the neighbours' control.
Control control_for(const Scenario& scenario);

}  // namespace atomverify
