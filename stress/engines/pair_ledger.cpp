#include "engines/pair_ledger.hpp"

#include <algorithm>
#include <tuple>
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

PairLedger::PairLedger(const Entries& entries, const Plan& plan)
    : entries_(entries), faults_(entries), undecided_(plan.cases) {
  for (const Pair& pair : pairs_to_cover(entries, plan.entries, strongest(plan.cases))) {
    accounts_.push_back({.pair = pair});
  }
  std::ranges::stable_sort(accounts_, {}, [](const PairAccount& account) {
    const Pair& pair = account.pair;
    return std::tuple(implies(pair.weakest, Case::types_mixed),
                      implies(pair.weakest, Case::operations_mixed), pair.relation,
                      pair.first != pair.second);
  });
  for (const Defect& defect : plan.known) {
    record(defect);
  }
  for (const Cast& cast : plan.stalled) {
    faults_.add(cast);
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

std::array<Coverage, 4> PairLedger::coverage() const {
  std::array<Coverage, 4> by_case;
  for (const Case contract : all_of<Case>()) {
    for (const PairAccount& account : accounts_) {
      if (implies(contract, account.pair.weakest)) {
        count(by_case.at(static_cast<std::size_t>(contract)), account);
      }
    }
  }
  return by_case;
}

}  // namespace atomverify
