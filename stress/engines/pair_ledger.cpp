#include "engines/pair_ledger.hpp"

#include <algorithm>
#include <utility>

namespace atomverify {
namespace {

void count(Coverage& coverage, const PairAccount& account) {
  constexpr std::size_t examples = 3;
  if (account.set_aside) {
    ++coverage.set_aside;
  } else {
    const std::uint64_t catches = account.catches[0] + account.catches[1];
    const bool first = coverage.pairs == coverage.set_aside;
    coverage.fewest_catches = first ? catches : std::min(coverage.fewest_catches, catches);
    if (account.has_evidence()) {
      ++coverage.held;
    } else if (coverage.lacking_examples.size() < examples) {
      coverage.lacking_examples.push_back(account.pair);
    }
  }
  ++coverage.pairs;
}

}  // namespace

FaultIndex known_faults(const Entries& entries, const Plan& plan) {
  FaultIndex faults = unsafe_casts(entries, plan);
  for (const Defect& defect : plan.known) {
    faults.add(cast_of(defect.scenario));
  }
  return faults;
}

FaultIndex unsafe_casts(const Entries& entries, const Plan& plan) {
  FaultIndex faults(entries);
  for (const Cast& cast : plan.stalled) {
    faults.add(cast);
  }
  for (const Defect& defect : plan.known) {
    if (!defect.outcome && !defect.breach) {
      faults.add(cast_of(defect.scenario));
    }
  }
  return faults;
}

PairLedger::PairLedger(const Entries& entries, const Plan& plan)
    : entries_(entries),
      faults_(unsafe_casts(entries, plan)),
      undecided_(plan.cases),
      itemised_(plan.itemised) {
  for (const Pair& pair : pairs_to_cover(entries, plan.entries, strongest(plan.cases))) {
    accounts_.push_back({.pair = pair});
  }
  for (const Defect& defect : plan.known) {
    record(defect);
  }
  refresh();
}

void PairLedger::record(const Defect& defect) {
  faults_.add(cast_of(defect.scenario));
  const Case broken = weakest_case(entries_, defect.scenario);
  std::erase_if(undecided_, [&](Case contract) { return implies(contract, broken); });
  stale_ = true;
}

void PairLedger::refresh() {
  if (std::exchange(stale_, false)) {
    for (PairAccount& account : accounts_) {
      account.set_aside = account.set_aside || settles(cast_of(account.pair));
    }
  }
}

bool PairLedger::is_awaited(const PairAccount& account) const {
  return !account.set_aside && !account.has_evidence() &&
         std::ranges::any_of(undecided_,
                             [&](Case each) { return implies(each, account.pair.weakest); });
}

PairEvidence PairLedger::evidence() {
  refresh();
  PairEvidence evidence;
  for (const PairAccount& account : accounts_) {
    for (std::size_t i = 0; i < evidence.by_case.size(); ++i) {
      if (implies(static_cast<Case>(i), account.pair.weakest)) {
        count(evidence.by_case[i], account);
      }
    }
    if (itemised_) {
      evidence.standings.push_back(account.set_aside        ? Standing::set_aside
                                   : account.has_evidence() ? Standing::held
                                                            : Standing::lacking);
    }
  }
  return evidence;
}

}  // namespace atomverify
