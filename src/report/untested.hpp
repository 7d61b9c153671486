// What a run could have met, so that its silence on a fault means something.
#pragma once

#include "report/report.hpp"

namespace atomverify::doc {

/// A fault, by what a run must include to meet it.
struct Sought {
  std::string id;
  FindingKind kind{};
  /// One of them must have been run, if there are any.
  std::set<Case> cases;
  std::optional<Engine> engine;
  /// One of them must have been tested whole, if there are any.
  std::vector<Entries> entry_sets;
  /// Of a requirement. If empty, any.
  std::optional<Policy> policy;
  /// Exploration must have held to this model, or to a weaker one.
  MemoryModel memory_model = MemoryModel::sc;
  /// Of a weak order. If empty, what the entries claim.
  std::optional<MemoryOrder> order;
};

/// Why the run behind the result could not have met the fault, or nothing if it could have.
std::optional<std::string> why_untested(const Sought& fault, const Result& result);

}  // namespace atomverify::doc
