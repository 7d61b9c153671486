#include "model/contract.hpp"

#include <algorithm>
#include <tuple>

namespace atomverify {
namespace {

bool writes_blindly(const Step& step) {
  return step.form != Form::old_value &&
         (step.operation == Operation::store || step.operation == Operation::exch);
}

/// A lost update of such a CAS looks like a spurious failure.
template <class Call>
bool may_fail_silently(const Call& call) {
  return may_fail_freely(call) && !reveals_swap(call.form);
}

/// Whether any outcome of the two on one cell could tell that they are not atomic.
bool can_show_together(const Entry& first, const Entry& second) {
  const bool both_load = first.operation == Operation::load && second.operation == Operation::load;
  const bool mute_swaps = is_cas(first.operation) && is_cas(second.operation) &&
                          first.form == Form::nothing && second.form == Form::nothing &&
                          (may_fail_silently(first) || may_fail_silently(second));
  return !both_load && !mute_swaps;
}

void add_overlapping(const Entries& entries, EntryIndex first, EntryIndex second,
                     std::vector<Pair>& pairs) {
  if (size_of(entries[first].type) < size_of(entries[second].type)) {
    std::swap(first, second);
  }
  const Entry& wide = entries[first];
  const Entry& narrow = entries[second];
  for (int offset = 0; offset < size_of(wide.type); offset += size_of(narrow.type)) {
    pairs.push_back({first, second, Relation::overlapping, static_cast<std::uint8_t>(offset),
                     weakest_case(wide, narrow)});
  }
}

}  // namespace

Case weakest_case(const Entry& first, const Entry& second) {
  return join(same_operation(first, second) ? Case::nothing_mixed : Case::operations_mixed,
              first.cxx_type == second.cxx_type ? Case::nothing_mixed : Case::types_mixed);
}

Case weakest_case(const Entries& entries, const Scenario& scenario) {
  Case weakest = Case::nothing_mixed;
  // A claim binds in every case.
  if (!has_contention(scenario) || (scenario.litmus && !scenario.litmus->blamed.empty())) {
    return weakest;
  }
  for (const Step& a : scenario.steps) {
    for (const Step& b : scenario.steps) {
      if (a.entry != bystander && b.entry != bystander && a.cell().overlaps(b.cell())) {
        weakest = join(weakest, weakest_case(entries.at(a.entry), entries.at(b.entry)));
      }
    }
  }
  return weakest;
}

bool binds(Case contract, const Entry& first, const Entry& second) {
  if ((first.has_user_type() || second.has_user_type()) && first.cxx_type != second.cxx_type) {
    return false;
  }
  if (size_of(first.type) != size_of(second.type) &&
      (is_plain_access(first.operation) || is_plain_access(second.operation))) {
    return false;
  }
  return implies(contract, weakest_case(first, second));
}

EntrySet entries_in(const Pair& pair) {
  if (pair.second == bystander || pair.second == pair.first) {
    return {pair.first};
  }
  return {std::min(pair.first, pair.second), std::max(pair.first, pair.second)};
}

std::vector<Pair> pairs_to_cover(const Entries& entries, std::span<const EntryIndex> selected,
                                 Case contract) {
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < selected.size(); ++i) {
    const EntryIndex first = selected[i];
    for (const EntryIndex second : selected.subspan(i)) {
      if (binds(contract, entries[first], entries[second]) &&
          can_show_together(entries[first], entries[second])) {
        add_overlapping(entries, first, second, pairs);
      }
    }
    if (size_of(entries[first].type) == block_size) {
      continue;  // It has no neighbour within the block.
    }
    pairs.push_back({.first = first, .second = bystander, .relation = Relation::adjacent});
    if (entries[first].operation != Operation::load && !may_fail_silently(entries[first])) {
      pairs.push_back({.first = first, .second = first, .relation = Relation::adjacent});
    }
  }
  std::ranges::stable_sort(pairs, {}, [](const Pair& pair) {
    return std::tuple(implies(pair.weakest, Case::types_mixed),
                      implies(pair.weakest, Case::operations_mixed), pair.relation,
                      pair.first != pair.second);
  });
  return pairs;
}

std::vector<Pair> pairs_to_cover(const Entries& entries, std::span<const EntryIndex> selected,
                                 std::span<const Case> cases) {
  std::vector<Pair> pairs = pairs_to_cover(entries, selected, Case::everything_mixed);
  std::erase_if(pairs, [&](const Pair& pair) { return !any_implies(cases, pair.weakest); });
  return pairs;
}

Control control_for(const Step& first, const Step& second) {
  if (!first.cell().overlaps(second.cell())) {
    return Control::wide_write;
  }
  const bool hides_lost_update =
      first.operation == Operation::load || second.operation == Operation::load ||
      (writes_blindly(first) && writes_blindly(second)) ||
      (is_cas(first.operation) && is_cas(second.operation) && !reveals_swap(first.form) &&
       !reveals_swap(second.form) && (may_fail_silently(first) || may_fail_silently(second)));
  return hides_lost_update ? Control::two_steps : Control::lost_update;
}

Control control_for(const Scenario& scenario) {
  for (const Step& first : scenario.steps) {
    for (const Step& second : scenario.steps) {
      const bool both_load =
          first.operation == Operation::load && second.operation == Operation::load;
      if (first.thread < second.thread && first.cell().overlaps(second.cell()) && !both_load) {
        return control_for(first, second);
      }
    }
  }
  return Control::wide_write;
}

}  // namespace atomverify
