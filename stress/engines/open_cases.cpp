#include "engines/open_cases.hpp"

#include <algorithm>

namespace atomverify {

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

bool OpenCases::need(const Pair& pair) const {
  return std::ranges::any_of(cases_, [&](Case each) { return implies(each, pair.weakest); });
}

}  // namespace atomverify
