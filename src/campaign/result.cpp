#include "campaign/result.hpp"

namespace atomverify {

Verdict Report::verdict() const {
  if (error || results.empty()) {
    return Verdict::error;
  }
  // A run in which every backend was skipped has tested nothing, and must not pass.
  Verdict overall =
      std::ranges::all_of(results, &Result::skipped) ? Verdict::unavailable : Verdict::pass;
  for (const Result& result : results) {
    overall = result.skipped ? overall : worse(overall, result.verdict);
  }
  return overall;
}

}  // namespace atomverify
