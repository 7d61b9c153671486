#include "diff/pairing.hpp"

namespace atomverify::diff {
namespace {

/// What two results must agree in.
struct Likeness {
  bool backend = false;
  bool subject = false;
  bool memory = false;

  [[nodiscard]] bool holds(const ResultSummary& a, const ResultSummary& b) const {
    return (!backend || a.backend == b.backend) && (!subject || a.subject == b.subject) &&
           (!memory || a.memory == b.memory);
  }
};

constexpr Likeness identical{.backend = true, .subject = true, .memory = true};

/// The closest first.
constexpr std::array loose_likenesses{Likeness{.backend = true, .subject = true},
                                      Likeness{.backend = true, .memory = true},
                                      Likeness{.subject = true, .memory = true},
                                      Likeness{.backend = true},
                                      Likeness{.subject = true},
                                      Likeness{.memory = true},
                                      Likeness{}};

/// The one result of the report that ran and is like `model`, or null.
const ResultSummary* only_match(const ReportSummary& report, const ResultSummary& model,
                                Likeness likeness) {
  const auto matches = [&](const ResultSummary& each) {
    return !each.skipped && likeness.holds(model, each);
  };
  return std::ranges::count_if(report.results, matches) == 1
             ? &*std::ranges::find_if(report.results, matches)
             : nullptr;
}

}  // namespace

std::vector<ResultPair> pair_results(const ReportSummary& a, const ReportSummary& b) {
  std::vector<ResultPair> pairs;
  std::set<const ResultSummary*> taken;
  const auto offer = [&](ResultPair& pair, const ResultSummary* candidate) {
    if (pair.b == nullptr && candidate != nullptr && taken.insert(candidate).second) {
      pair.b = candidate;
    }
  };
  for (const ResultSummary& result : a.results) {
    pairs.push_back({&result, nullptr});
    for (const ResultSummary& candidate : b.results) {
      if (identical.holds(result, candidate)) {
        offer(pairs.back(), &candidate);
      }
    }
  }
  for (const Likeness likeness : loose_likenesses) {
    for (ResultPair& pair : pairs) {
      if (only_match(a, *pair.a, likeness) == pair.a) {
        offer(pair, only_match(b, *pair.a, likeness));
      }
    }
  }
  for (const ResultSummary& result : b.results) {
    if (!taken.contains(&result)) {
      pairs.push_back({nullptr, &result});
    }
  }
  return pairs;
}

}  // namespace atomverify::diff
