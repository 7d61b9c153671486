#include "findings/fault_index.hpp"

namespace atomverify {

void FaultIndex::add(const EntrySet& entry_set) {
  entry_sets_.insert(entry_set);
  if (entry_set.size() == 2) {
    clashes_.emplace(role_of(entry_set[0]), role_of(entry_set[1]));
    clashes_.emplace(role_of(entry_set[1]), role_of(entry_set[0]));
  }
}

bool FaultIndex::has_simpler_cause(const EntrySet& entry_set) const {
  if (entry_sets_.empty() || entry_set.size() < 2) {
    return false;
  }
  if (entry_set.size() == 2 && fails_less_mixed(entry_set[0], entry_set[1])) {
    return true;
  }
  for (const EntryIndex absent : entry_set) {
    EntrySet rest = entry_set;
    std::erase(rest, absent);
    if (settles(rest)) {
      return true;
    }
  }
  return false;
}

FaultIndex::Role FaultIndex::role_of(EntryIndex index) const {
  return {operation_label(entries_.at(index)).name, entries_.at(index).cxx_type};
}

bool FaultIndex::fails_less_mixed(EntryIndex first, EntryIndex second) const {
  if (clashes_.empty()) {
    return false;
  }
  const Role a = role_of(first);
  const Role b = role_of(second);
  if (a.first == b.first || a.second == b.second) {
    return false;
  }
  for (const Role& between : {Role{a.first, b.second}, Role{b.first, a.second}}) {
    if (clashes_.contains({a, between}) || clashes_.contains({b, between})) {
      return true;
    }
  }
  return false;
}

}  // namespace atomverify
