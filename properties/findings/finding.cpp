#include "findings/finding.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <tuple>
#include <utility>

#include "orders/claims.hpp"

namespace atomverify {

bool is_better_proof(const Witness& candidate, const Witness& held) {
  const auto bulk = [](const Witness& witness) {
    return std::tuple(has_stale_read(witness), witness.scenario.steps.size(), !witness.shrunk,
                      !witness.interleaving);
  };
  return bulk(candidate) < bulk(held);
}

std::string finding_id(const Entries& entries, const Witness& witness) {
  std::string id(name_of(witness.kind));
  for (char joint = ':';
       const Label& operation : labels_of(entries, blamed_in(witness), operation_label)) {
    id += std::exchange(joint, '+') + operation.name;
  }
  if (witness.kind == FindingKind::weak_order) {
    id.append(":").append(name_of(order_claimed_by(entries, blamed_in(witness))));
  }
  if (witness.unmet) {
    id.append(":").append(name_of(witness.unmet->required.policy));
  }
  if (implies(weakest_case(entries, witness.scenario), Case::types_mixed)) {
    id += ":mixed-types";
  }
  return id;
}

std::optional<FindingId> parse_finding_id(std::string_view id,
                                          const std::set<std::string>& operations) {
  const std::size_t colon = id.find(':');
  const auto kind = named<FindingKind>(id.substr(0, colon));
  if (!kind || colon == std::string_view::npos) {
    return std::nullopt;
  }
  FindingId parsed{.kind = *kind};
  id.remove_prefix(colon);
  do {
    id.remove_prefix(1);
    std::string longest;
    for (const std::string& name : operations) {
      if (name.size() > longest.size() && boost::istarts_with(id, name) &&
          (name.size() == id.size() || id[name.size()] == '+' || id[name.size()] == ':')) {
        longest = name;
      }
    }
    if (longest.empty()) {
      return std::nullopt;
    }
    parsed.operations.insert(longest);
    id.remove_prefix(longest.size());
  } while (id.starts_with('+'));
  const bool mixes = id.ends_with(":mixed-types");
  id.remove_prefix(id.empty() ? 0 : 1);
  const std::string_view detail = id.substr(0, id.find(':'));
  parsed.policy = named<Policy>(detail);
  parsed.order = named<MemoryOrder>(detail);
  if (kind != FindingKind::weak_order) {
    parsed.weakest =
        join(parsed.operations.size() > 1 ? Case::operations_mixed : Case::nothing_mixed,
             mixes ? Case::types_mixed : Case::nothing_mixed);
  }
  return parsed;
}

Finding finding_of(const Entries& entries, const Witness& witness) {
  return {finding_id(entries, witness),
          witness,
          weakest_case(entries, witness.scenario),
          {blamed_in(witness)}};
}

std::vector<Finding> group_into_findings(const Entries& entries,
                                         const std::vector<Witness>& witnesses,
                                         Tolerance tolerance) {
  FaultIndex faults(entries);
  for (const Witness& witness : witnesses) {
    if (settles_its_entries(witness, tolerance)) {
      faults.add(entries_in(witness.scenario));
    }
  }
  std::vector<Finding> findings;
  for (const Witness& witness : witnesses) {
    const EntrySet entry_set = blamed_in(witness);
    if (witness.kind == FindingKind::not_atomic && faults.has_simpler_cause(entry_set)) {
      continue;
    }
    const std::string id = finding_id(entries, witness);
    const auto finding = std::ranges::find(findings, id, &Finding::id);
    if (finding == findings.end()) {
      findings.push_back(finding_of(entries, witness));
      continue;
    }
    if (const Case weakest = weakest_case(entries, witness.scenario);
        implies(finding->weakest, weakest)) {
      finding->weakest = weakest;
    }
    if (is_better_proof(witness, finding->witness)) {
      finding->witness = witness;
    }
    if (std::ranges::find(finding->entry_sets, entry_set) == finding->entry_sets.end()) {
      finding->entry_sets.push_back(entry_set);
    }
  }
  return findings;
}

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
