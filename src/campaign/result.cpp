#include "campaign/result.hpp"

namespace atomverify {

Verdict worse(Verdict left, Verdict right) {
  for (const Verdict verdict :
       {Verdict::violation, Verdict::error, Verdict::unavailable, Verdict::inconclusive}) {
    if (left == verdict || right == verdict) {
      return verdict;
    }
  }
  return Verdict::pass;
}

Verdict Report::verdict() const {
  Verdict overall = error || results.empty() ? Verdict::error : Verdict::pass;
  for (const Result& result : results) {
    overall = worse(overall, result.verdict);
  }
  return overall;
}

}  // namespace atomverify
