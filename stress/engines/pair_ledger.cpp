#include "engines/pair_ledger.hpp"

#include <algorithm>
#include <utility>

namespace atomverify {
namespace {

Coverage coverage_of(const PairAccount& account) {
  if (account.set_aside) {
    return {.pairs = 1, .set_aside = 1};
  }
  const bool held = account.has_evidence();
  return {.pairs = 1,
          .held = held ? 1U : 0U,
          .fewest_catches = account.catches[0] + account.catches[1],
          .lacking_examples = held ? std::vector<Pair>{} : std::vector{account.pair}};
}

}  // namespace

FaultIndex known_faults(const Entries& entries, const Plan& plan) {
  FaultIndex faults = unsafe_casts(entries, plan);
  for (const Defect& defect : plan.known) {
    if (breaks_atomicity(defect)) {
      faults.add(cast_of(defect.scenario));
    }
  }
  return faults;
}

FaultIndex unsafe_casts(const Entries& entries, const Plan& plan) {
  FaultIndex faults(entries);
  for (const Cast& cast : plan.stalled) {
    faults.add(cast);
  }
  for (const Defect& defect : plan.known) {
    if (!defect.outcome && !defect.breach && breaks_atomicity(defect)) {
      faults.add(cast_of(defect.scenario));
    }
  }
  return faults;
}

std::vector<Pair> own_pairs(const Entries& entries, const Plan& plan) {
  std::vector<Pair> pairs = pairs_to_cover(entries, plan.entries, strongest(plan.cases));
  std::erase_if(pairs, [&](const Pair& pair) { return !plan.shard.owns(pair); });
  return pairs;
}

PairLedger::PairLedger(const Entries& entries, const Plan& plan)
    : entries_(entries),
      faults_(unsafe_casts(entries, plan)),
      open_cases_(entries, plan),
      tolerance_(plan.tolerance),
      itemised_(plan.itemised) {
  const Case contract = strongest(plan.cases);
  for (const Pair& pair : pairs_to_cover(entries, plan.entries, contract)) {
    // Without the simpler pairs, a shard would report their faults again under other ids.
    const bool may_explain = cast_of(pair).size() == 1 ||
                             (contract == Case::everything_mixed && pair.weakest != contract);
    if (const bool in_shard = plan.shard.owns(pair); in_shard || may_explain) {
      accounts_.push_back({.pair = pair,
                           .in_shard = in_shard,
                           .in_group = plan.group.owns_within(plan.shard, pair)});
    }
  }
  for (const Defect& defect : plan.known) {
    record(defect);
  }
  refresh();
}

void PairLedger::record(const Defect& defect) {
  if (settles_its_cast(defect, tolerance_)) {
    faults_.add(cast_of(defect.scenario));
  } else if (is_wrong_alone(defect)) {
    std::ranges::copy(cast_of(defect.scenario), std::back_inserter(wrong_alone_));
  }
  open_cases_.record(defect);
  stale_ = true;
}

void PairLedger::refresh() {
  if (std::exchange(stale_, false)) {
    for (PairAccount& account : accounts_) {
      account.set_aside = account.set_aside || settles(cast_of(account.pair));
    }
  }
}

bool PairLedger::tolerates_any(const Cast& cast) const {
  return std::ranges::find_first_of(cast, wrong_alone_) != cast.end();
}

PairEvidence PairLedger::evidence(bool last) {
  refresh();
  PairEvidence evidence;
  for (const PairAccount& account : accounts_) {
    if (!account.own()) {
      continue;
    }
    const Coverage coverage = coverage_of(account);
    for (std::size_t i = 0; i < evidence.by_case.size(); ++i) {
      if (implies(static_cast<Case>(i), account.pair.weakest)) {
        evidence.by_case[i] += coverage;
      }
    }
    if (last && itemised_ && account.has_evidence() && !account.set_aside &&
        account.pair.relation == Relation::overlapping &&
        account.pair.weakest != Case::everything_mixed) {
      evidence.held.push_back(account.pair);
    }
  }
  return evidence;
}

}  // namespace atomverify
