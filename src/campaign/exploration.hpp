// Runs the exploring jobs, and turns their leads into witnesses.
#pragma once

#include <set>

#include "campaign/subject_run.hpp"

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
    /// Confirmed on real threads.
    std::optional<Witness> witness;
    ReplayEvidence evidence;
  };

  /// Explores one scenario.
  Explanation explain(const Scenario& scenario);

 private:
  /// A crash is a lead too.
  JobEnd follow(const Plan& plan, const std::function<void(const Witness&)>& on_lead,
                const Emit& on_evidence);
  std::optional<Witness> confirm(const Witness& lead);
  void note(const NotCovered& gap);

  SubjectRun& run_;
  Result& result_;
  /// The ids of the findings that have been proven.
  std::set<std::string> proven_;
};

}  // namespace atomverify
