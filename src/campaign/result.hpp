// What a run found, and the verdicts on it. Judging uses no words: document.hpp adds those.
#pragma once

#include "campaign/request.hpp"
#include "findings/finding.hpp"

namespace atomverify {

struct ReplayVerdict : doc::Replay {
  /// The subject is as it was when the witness showed, so its not showing proves nothing.
  bool unchanged = false;
};

/// Of one subject on one backend.
struct Result : Configuration, Observations {
  Module module;
  std::vector<EntryIndex> selected;
  std::vector<Engine> engines;
  /// Why nothing could run here.
  std::optional<std::string> unavailable;
  /// Unavailable, but not asked for by name.
  bool skipped = false;
  /// Unavailable only because the subject offers nothing that was asked for.
  bool had_nothing_to_test = false;
  /// Why the run ended early.
  std::optional<std::string> error;
  bool interrupted = false;
  std::vector<ReplayVerdict> replays;

  std::vector<Finding> findings;
  std::vector<doc::CaseVerdict> cases;
  Verdict verdict = Verdict::inconclusive;

  /// Whether something kept it from its end, or no engine could speak for an entry.
  [[nodiscard]] bool was_cut_short() const;

  /// The claims of which nothing at all can be tested with what the adapter lists.
  [[nodiscard]] EntrySet unpaired_claims() const;

  /// The engines whose evidence a pass of the case needs, and lacks.
  [[nodiscard]] std::vector<Engine> engines_short_of(Case contract) const;
};

/// Fills in the findings, and a verdict for each case and for the whole.
void conclude(Result& result, const Request& request);

}  // namespace atomverify
