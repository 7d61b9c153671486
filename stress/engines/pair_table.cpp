#include "engines/pair_table.hpp"

#include <algorithm>
#include <utility>

namespace atomverify {
namespace {

Coverage coverage_of(const PairRecord& record) {
  if (record.set_aside) {
    return {.total = 1, .set_aside = 1};
  }
  const bool held = record.has_evidence();
  return {.total = 1,
          .held = held ? 1U : 0U,
          .without_evidence = held ? 0U : 1U,
          .fewest_control_catches = record.catches[0] + record.catches[1]};
}

}  // namespace

FaultIndex known_faults(const Entries& entries, const Plan& plan) {
  FaultIndex faults = unsafe_entry_sets(entries, plan);
  for (const Witness& witness : plan.known) {
    if (breaks_atomicity(witness)) {
      faults.add(entries_in(witness.scenario));
    }
  }
  return faults;
}

FaultIndex unsafe_entry_sets(const Entries& entries, const Plan& plan) {
  FaultIndex faults(entries);
  for (const EntrySet& entry_set : plan.stalled) {
    faults.add(entry_set);
  }
  for (const Witness& witness : plan.known) {
    if (!witness.outcome && !witness.storm_proof && breaks_atomicity(witness)) {
      faults.add(entries_in(witness.scenario));
    }
  }
  return faults;
}

std::vector<Pair> own_pairs(const Entries& entries, const Plan& plan) {
  std::vector<Pair> pairs = pairs_to_cover(entries, plan.entries, plan.cases);
  std::erase_if(pairs, [&](const Pair& pair) { return !plan.shard.owns(pair); });
  return pairs;
}

OpenCases::OpenCases(const Entries& entries, const Plan& plan)
    : entries_(entries), plan_(plan), cases_(plan.cases) {
  for (const Witness& witness : plan.known) {
    record(witness);
  }
}

void OpenCases::record(const Witness& witness) {
  if (plan_.tolerance != Tolerance::none) {
    return;
  }
  const Case broken = weakest_case(entries_, witness.scenario);
  // The grids are of the pairs of cases 1 and 4, and each of those needs its evidence.
  std::erase_if(cases_, [&](Case contract) {
    return implies(contract, broken) && (!plan_.itemised || contract == Case::everything_mixed);
  });
}

PairTable::PairTable(const Entries& entries, const Plan& plan)
    : faults_(unsafe_entry_sets(entries, plan)),
      open_cases_(entries, plan),
      tolerance_(plan.tolerance),
      itemised_(plan.itemised) {
  const bool has_case_3 = any_implies(plan.cases, Case::everything_mixed);
  for (const Pair& pair : pairs_to_cover(entries, plan.entries, plan.cases)) {
    // Without the simpler pairs, a shard would report their faults again under other ids.
    const bool may_explain =
        entries_in(pair).size() == 1 || (has_case_3 && pair.weakest != Case::everything_mixed);
    if (const bool in_shard = plan.shard.owns(pair); in_shard || may_explain) {
      records_.push_back({.pair = pair,
                          .in_shard = in_shard,
                          .in_group = plan.group.owns_within(plan.shard, pair)});
    }
  }
  for (const Pair& pair : pairs_of_further_orders(entries, plan.selected, plan.cases)) {
    if (plan.shard.owns(pair)) {
      records_.push_back(
          {.pair = pair, .in_shard = false, .in_group = plan.group.owns_within(plan.shard, pair)});
    }
  }
  for (const Witness& witness : plan.known) {
    record(witness);
  }
  refresh();
}

void PairTable::record(const Witness& witness) {
  if (settles_its_entries(witness, tolerance_)) {
    faults_.add(entries_in(witness.scenario));
  } else if (is_wrong_alone(witness)) {
    std::ranges::copy(entries_in(witness.scenario), std::back_inserter(wrong_alone_));
  }
  open_cases_.record(witness);
  stale_ = true;
}

void PairTable::refresh() {
  if (std::exchange(stale_, false)) {
    for (PairRecord& record : records_) {
      record.set_aside = record.set_aside || settles(entries_in(record.pair));
    }
  }
}

bool PairTable::tolerates_any(const EntrySet& entry_set) const {
  return std::ranges::find_first_of(entry_set, wrong_alone_) != entry_set.end();
}

PairEvidence PairTable::evidence(bool last) {
  refresh();
  PairEvidence evidence;
  for (const PairRecord& record : records_) {
    if (!record.own()) {
      continue;
    }
    const Coverage coverage = coverage_of(record);
    for (std::size_t i = 0; i < evidence.by_case.size(); ++i) {
      if (implies(static_cast<Case>(i), record.pair.weakest)) {
        evidence.by_case[i] += coverage;
      }
    }
    constexpr std::size_t examples = 3;
    if (coverage.without_evidence > 0 &&
        evidence.coverage(record.pair.weakest).without_evidence <= examples) {
      evidence.lacking.push_back(record.pair);
    }
    if (last && itemised_ && record.has_evidence() && !record.set_aside &&
        record.pair.relation == Relation::overlapping &&
        record.pair.weakest != Case::everything_mixed) {
      evidence.held.push_back(record.pair);
    }
  }
  return evidence;
}

}  // namespace atomverify
