// What a run found.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "campaign/request.hpp"
#include "findings/finding.hpp"
#include "system/verdict.hpp"

namespace atomverify {

/// A time-out that proves nothing.
struct Timeout {
  /// Empty if no one scenario is to blame.
  Scenario scenario;
  std::string cause;
  /// The entries that were running.
  EntrySet entry_set;
};

struct CaseVerdict {
  Case contract;
  Verdict verdict;
};

struct ReplayVerdict {
  std::string id;
  /// A violation if the witness showed again.
  Verdict verdict;
  ReplayEvidence evidence;
};

/// Of one subject on one backend.
struct Result : Configuration {
  Module module;
  Description description;
  std::vector<EntryIndex> selected;
  std::vector<Engine> engines;

  std::vector<Witness> witnesses;
  std::vector<Timeout> timeouts;
  SequentialEvidence sequential;
  std::optional<StressEvidence> stress;
  std::optional<StormEvidence> storm;
  std::optional<ExploreEvidence> explore;
  std::optional<TsanEvidence> tsan;
  std::vector<NotCovered> not_covered;
  std::set<Unexercised> unexercised;
  std::vector<DataRace> races;
  std::vector<Answer> answers;
  std::vector<Timing> timings;
  /// Why nothing could run here.
  std::optional<std::string> unavailable;
  /// Unavailable, but not asked for by name.
  bool skipped = false;
  /// Why the run ended early.
  std::optional<std::string> error;
  bool interrupted = false;

  std::vector<Finding> findings;
  std::vector<Expectation> gone;
  std::vector<CaseVerdict> cases;
  std::vector<ReplayVerdict> replays;
  Verdict verdict = Verdict::inconclusive;
  /// Why a verdict is inconclusive, and what would help.
  std::vector<std::string> reasons;

  [[nodiscard]] bool uses(Engine engine) const {
    return std::ranges::find(engines, engine) != engines.end();
  }

  /// Whether an engine races threads that run at once.
  [[nodiscard]] bool races_for_real() const { return uses(Engine::stress) || uses(Engine::storm); }
};

struct Report {
  Request request;
  Command command;
  /// Of a failed command that runs no subject. Otherwise the request names it.
  std::optional<std::string_view> failed_action;
  std::vector<Result> results;
  /// Why nothing was run.
  std::optional<std::string> error;
  Seconds elapsed{};
  /// False while the run is still going on.
  bool complete = true;

  [[nodiscard]] Verdict verdict() const;
};

}  // namespace atomverify
