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
      undecided_(plan.cases),
      tolerance_(plan.tolerance),
      itemised_(plan.itemised) {
  const Case contract = strongest(plan.cases);
  for (const Pair& pair : pairs_to_cover(entries, plan.entries, contract)) {
    // Without the simpler pairs, a shard would report their faults again under other ids.
    const bool may_explain = cast_of(pair).size() == 1 ||
                             (contract == Case::everything_mixed && pair.weakest != contract);
    if (const bool own = plan.shard.owns(pair); own || may_explain) {
      accounts_.push_back({.pair = pair, .own = own});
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
  const Case broken = weakest_case(entries_, defect.scenario);
  if (tolerance_ == Tolerance::none) {
    // The grids are of the pairs of cases 1 and 4, and each of those needs its evidence.
    std::erase_if(undecided_, [&](Case contract) {
      return implies(contract, broken) && (!itemised_ || contract == Case::everything_mixed);
    });
  }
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

bool PairLedger::tolerates_any(const Cast& cast) const {
  return std::ranges::find_first_of(cast, wrong_alone_) != cast.end();
}

PairEvidence PairLedger::evidence(bool last) {
  refresh();
  PairEvidence evidence;
  for (const PairAccount& account : accounts_) {
    for (std::size_t i = 0; i < evidence.by_case.size(); ++i) {
      if (account.own && implies(static_cast<Case>(i), account.pair.weakest)) {
        count(evidence.by_case[i], account);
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
