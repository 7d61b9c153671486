// What a worker is asked to do, and what it tells.
#pragma once

#include <functional>
#include <variant>

#include "backend.hpp"
#include "deadline.hpp"
#include "engines/registry.hpp"
#include "model/shard.hpp"
#include "orders/claims.hpp"

namespace atomverify {

struct Plan {
  /// The name of a registered job.
  std::string job;
  /// Whose job it is. The probe and the benchmark are no engine's.
  std::optional<Engine> engine;
  Target target;
  std::uint64_t seed = 0;
  /// The entries to test.
  std::vector<EntryIndex> entries;
  /// Those, and the selected entries that form no pairs: fences and further orders.
  std::vector<EntryIndex> selected;
  /// The cases to decide.
  std::vector<Case> cases;
  /// What earlier jobs found. Engines do not look for it again.
  std::vector<Witness> known;
  /// Entries that timed out together, and are not to meet again.
  std::vector<EntrySet> stalled;
  /// Scenarios that reach rare paths of entries which exploration cannot see whole.
  std::vector<Scenario> suggested;
  Seconds budget{};
  /// If set, takes the place of the budget once a violation has decided every case.
  std::optional<Seconds> budget_once_decided;
  /// How long past the budget to wait for missing evidence.
  Seconds patience{};
  /// How long the deeper stages of exploration's first round may take, if that exceeds the budget.
  Seconds first_round{};
  /// What is left of the whole run's time and patience. It bounds work that has no budget.
  Seconds time_left = Seconds::max();
  /// Whether a pass rests on this engine's evidence.
  bool leads = false;
  /// Whether an engine that has covered its pairs goes on with fresh scenarios for its budget.
  bool open_ended = false;
  /// Whether the last evidence is to list the pairs that held.
  bool itemised = false;
  /// Whether exploration has given its one warning of a stale read.
  bool has_warned = false;
  Shard shard;
  /// Which of the shard's pairs this worker is to gather evidence for.
  Shard group;
  Tolerance tolerance = Tolerance::none;
  /// In each run of a benchmark.
  std::size_t calls = 0;
  /// What to replay, explain or confirm.
  Witness witness;

  [[nodiscard]] bool has_witness() const { return !witness.scenario.steps.empty(); }

  /// Takes that share of the pairs, and a seed of its own.
  void become_group(Shard own) {
    group = own;
    seed += std::uint64_t{own.index} << 32;
  }
};
ATOMVERIFY_MEMBERS(Plan, job, engine, target, seed, entries, selected, cases, known, stalled,
                   suggested, budget, budget_once_decided, patience, first_round, time_left, leads,
                   open_ended, itemised, has_warned, shard, group, tolerance, calls, witness)

struct Description {
  Entries entries;
  Platform platform;
};
ATOMVERIFY_MEMBERS(Description, entries, platform)

/// Takes the place of the worker's last witness.
struct Shrunk {
  Witness witness;
};
ATOMVERIFY_MEMBERS(Shrunk, witness)

/// A failure that exploration met, and that is yet to be confirmed.
struct Candidate {
  Witness witness;
};
ATOMVERIFY_MEMBERS(Candidate, witness)

/// For an engine that races real threads.
struct Suggestion {
  Scenario scenario;
};
ATOMVERIFY_MEMBERS(Suggestion, scenario)

/// The job could not be done, for a cause other than a violation.
struct Failure {
  FailureKind kind{};
  std::string message;
};
ATOMVERIFY_MEMBERS(Failure, kind, message)

struct Finished {};

/// Each piece of evidence replaces the worker's last one of its kind.
using Event = std::variant<Description, Witness, Shrunk, Candidate, Suggestion, NotCovered,
                           Unexercised, DataRace, Answer, Timing, Evidence, PairEvidence,
                           ClaimEvidence, ReplayEvidence, Failure, Finished>;

using Emit = std::function<void(const Event&)>;

using Work = void (*)(Executor&, const Plan&, const Emit&);

/// What a worker can be started for.
struct Job {
  std::string_view name;
  /// Null if its own program has the code, or if it loads no subject.
  Work work = nullptr;
  /// Whether it takes the module that announces its accesses.
  bool instrumented = false;
  std::string_view program = "atomverify-worker";
  /// If it is instrumented: how many threads it takes, unless the user has set a limit.
  int threads = 3;
};

void emit_description(Executor& executor, const Plan& plan, const Emit& emit);

/// The jobs that are no engine's own.
extern const Job find_device_job;
extern const Job describe_job;
/// Emits answers, entry by entry, and a witness for one whose result no side permits.
extern const Job probe_job;
/// Emits timings, entry by entry.
extern const Job bench_job;
/// Emits a witness if the plan's misbehaves again, and otherwise evidence. A race runs for the
/// plan's budget, and on through its patience until the control has been caught.
extern const Job replay_job;

const Job& job_named(std::string_view name);

}  // namespace atomverify
