// Runs the exploring jobs, and turns their candidates into witnesses.
#pragma once

#include <set>

#include "campaign/subject_run.hpp"
#include "explore/explorer.hpp"

namespace atomverify {

class Exploring {
 public:
  explicit Exploring(SubjectRun& run) : run_(run), result_(run.result()) {}

  /// Gives the result its evidence, witnesses and gaps. `plan` says what to explore and for how
  /// long.
  void search(Plan plan);

  /// Adds an interleaving to each finding's witness that has none, where one can be found.
  void explain_findings(Tolerance tolerance);

  struct Explanation {
    /// Confirmed.
    std::optional<Witness> witness;
    ReplayEvidence evidence;
  };

  /// Explores one scenario.
  Explanation explain(const Scenario& scenario) { return explain(scenario, deadline_after({})); }

 private:
  /// For work of this budget, with the shrinking and confirmation that it leads to.
  [[nodiscard]] Deadline deadline_after(Seconds budget) const;
  Explanation explain(const Scenario& scenario, Deadline deadline);
  /// A crash is a candidate too.
  JobEnd follow(const Plan& plan, const std::function<void(const Witness&)>& on_candidate,
                const Emit& on_evidence);
  std::optional<Witness> confirm(const Witness& candidate, Deadline deadline);
  void note(const NotCovered& gap);

  SubjectRun& run_;
  Result& result_;
  /// The ids of the findings that have been proven.
  std::set<std::string> proven_;
  /// Those that were waited for in vain.
  std::set<std::string> too_slow_;
};

}  // namespace atomverify
