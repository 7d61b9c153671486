// An engine is a way to look for faults. Its jobs run in workers. Its descriptor runs in `verify`,
// where it starts those jobs through a supervisor, and says what their evidence is worth.
#pragma once

#include <map>
#include <set>

#include "engines/plan.hpp"

namespace atomverify {

enum class Ending : std::uint8_t {
  finished,
  crashed,      ///< Subject code ended the process.
  spun,         ///< One call on one thread used up its CPU time.
  stalled,      ///< It made no progress.
  not_covered,  ///< An emulated operation reached what cannot be emulated.
  out_of_time,  ///< The run's time and patience are over.
};

struct JobEnd {
  Ending ending = Ending::finished;
  /// What was running. Empty if no operation was, or if a kernel ran many scenarios.
  Scenario scenario;
  std::string detail;
  /// The entries of all that was running.
  EntrySet entry_set;
  /// If it was being explored: the choices so far.
  std::optional<Schedule> schedule;

  /// Whether a fresh worker could go on, leaving out what ended this one.
  [[nodiscard]] bool is_resumable() const {
    return ending != Ending::finished && ending != Ending::out_of_time;
  }
};

/// How often a job is started again after its worker has ended early.
inline constexpr int max_restarts = 64;

/// All that workers have told of one subject.
struct Observations {
  Description description;
  std::vector<Witness> witnesses;
  /// Failures by a stale read that are in doubt, and so count against no case.
  std::vector<Witness> warnings;
  /// What a first look saw. It counts only if no witness comes to tell the same.
  std::optional<Witness> sighting;
  /// They prove nothing.
  std::vector<JobEnd> timeouts;
  /// The job that the end of the time cut short, if any.
  std::optional<std::string> out_of_time;
  Evidence evidence;
  std::map<Engine, PairEvidence> pairs;
  std::vector<NotCovered> not_covered;
  std::set<Unexercised> unexercised;
  std::vector<Scenario> suggested;
  std::vector<DataRace> races;
  std::vector<Answer> answers;
  std::vector<ClaimEvidence> claims;
  std::vector<Timing> timings;

  /// Keeps the first reason for each engine and set of entries.
  void note(const NotCovered& gap) {
    if (std::ranges::none_of(not_covered, [&](const NotCovered& each) {
          return each.engine == gap.engine && each.entry_set == gap.entry_set;
        })) {
      not_covered.push_back(gap);
    }
  }

  /// Each time-out costs ten seconds, and after a few the verdict will not change.
  [[nodiscard]] bool is_worth_going_on() const { return timeouts.size() < 3 && !out_of_time; }
};

/// Runs jobs on one subject, within the run's time.
class Supervisor {
 public:
  virtual ~Supervisor() = default;

  [[nodiscard]] virtual Observations& seen() = 0;

  /// Of the patience, and of the budgets that have begun.
  [[nodiscard]] virtual Seconds time_left() const = 0;

  /// For the selected entries, with the run's seed, cases and patience.
  [[nodiscard]] virtual Plan plan_for(const Job& job, std::optional<Engine> engine) const = 0;

  /// Runs a worker for each plan at once, after telling the plans what has been seen so far. What
  /// they tell, and a crash, hang or time-out, is recorded; only one that comes while exploring is
  /// left to the caller. `listen` gets every event too.
  virtual JobEnd run_all(std::span<Plan> plans, const Emit& listen) = 0;

  /// Runs the plan as it is, and records nothing.
  virtual JobEnd try_out(const Plan& plan, const Emit& listen) = 0;

  /// Runs the plan for its budget and no longer, or until its first witness, which becomes the
  /// sighting. Only that and the counts of its work are recorded: a crash, hang or error is left to
  /// the engines' turns, which tell it better.
  virtual void glance(Plan plan) = 0;

  /// As `try_out`, but tells why the plan's module does not build or load instead of ending the
  /// run.
  virtual std::optional<std::string> failure_of(const Plan& plan, const Emit& listen) = 0;

  JobEnd run(Plan& plan, const Emit& listen = [](const Event&) {}) {
    return run_all({&plan, 1}, listen);
  }

  /// Starts afresh after each crash or time-out. `divide` makes the workers' plans.
  void run_to_end(Plan plan, std::vector<Plan> (*divide)(const Plan&) = nullptr);

  /// Runs a job that replays the plan's witness.
  ReplayEvidence run_replay(Plan plan);
};

/// The time that engines have not claimed yet.
struct TimePool {
  Seconds left{};
  /// The part of the default time that grows with the pairs.
  Seconds for_pairs{};
  bool set_by_user = false;
};

struct EvidenceRow {
  /// Empty if the row continues the one before.
  std::string label;
  std::string text;
  /// The terminal shows it only with --details. The other rows are plain enough for a newcomer.
  Flag detail;

  bool operator==(const EvidenceRow&) const = default;
};
ATOMVERIFY_MEMBERS(EvidenceRow, label, text, detail)

using EvidenceRows = std::vector<EvidenceRow>;

/// The counts of a report's result, which may be the sum of shards.
struct Counts {
  const Evidence& evidence;
  std::map<Case, Coverage> pairs;
  std::size_t entries = 0;
  std::size_t races = 0;
  bool violation = false;
};

class EngineDescriptor {
 public:
  struct Traits {
    /// Engines run in rising order.
    int turn = 0;
    /// Of the engines that run, the highest leads: a pass rests on its evidence.
    int authority = 0;
    /// The first is its search.
    std::vector<Job> jobs;
    /// Whether it can work with one thread.
    bool runs_alone = false;
    /// Whether it needs threads that run at the same instant.
    bool needs_parallelism = false;
    /// Whether its evidence is needed even where it does not lead.
    bool always_binds = false;
  };

  explicit EngineDescriptor(Traits own) : traits(std::move(own)) {}
  virtual ~EngineDescriptor() = default;

  const Traits traits;

  [[nodiscard]] virtual bool runs_on(Backend) const { return true; }
  [[nodiscard]] virtual bool is_default_on(Backend backend) const { return runs_on(backend); }

  /// Why it cannot work on this machine, if it cannot.
  virtual std::optional<std::string> obstacle(Supervisor&) const { return std::nullopt; }

  /// Sets the plan's times. Engines claim in turn, and the one that leads last. By default it gets
  /// what is left.
  virtual void claim_time(Plan& plan, TimePool& pool) const;

  /// Before any engine's turn, if one that needs two threads goes before this one. What time it
  /// takes, it takes from the plan.
  virtual void look_first(Supervisor&, Plan&) const {}

  virtual void search(Supervisor& supervisor, const Plan& plan) const {
    supervisor.run_to_end(plan);
  }

  /// In place of `search`, if it needs two threads and the run has one. It gives no evidence.
  virtual void search_alone(Supervisor&, const Plan&) const {}

  /// After every engine has searched.
  virtual void follow_up(Supervisor&, const Plan&) const {}

  /// Runs a witness of this engine again. The plan is one for `replay_job`, with the seed and the
  /// entries of the run that found it.
  virtual ReplayEvidence replay(Supervisor& supervisor, const Plan& plan) const {
    return supervisor.run_replay(plan);
  }

  /// Whether its evidence carries a pass of the case.
  [[nodiscard]] virtual bool suffices(const Observations& seen, Case contract) const = 0;

  // The rest only puts things into words.

  /// What is lacking where its evidence does not suffice, and what would help.
  [[nodiscard]] virtual std::string shortfall(const Observations& seen, Case contract) const = 0;
  /// Called only if the counts have its evidence.
  [[nodiscard]] virtual EvidenceRows rows(const Counts& counts) const = 0;
  /// What a pass does and does not say where it leads.
  [[nodiscard]] virtual std::string meaning_of_pass(bool with_expected_findings, Backend) const = 0;
  /// How it came by a witness, if the proof does not tell.
  [[nodiscard]] virtual std::string provenance(const Witness&, Backend) const { return ""; }
};

/// If the plan's witness has an interleaving, explores its scenario, and records it if it shows.
ReplayEvidence explore_witness(Supervisor& supervisor, const Plan& plan);

/// Explores which orders the selected entries keep, and records that as evidence of their claims.
void explore_orders(Supervisor& supervisor);

const EngineDescriptor& descriptor_of(Engine engine);

std::vector<Engine> in_turn(std::vector<Engine> engines);

/// Nothing if there are no engines.
std::optional<Engine> leader_of(const std::vector<Engine>& engines);

/// Shares the time to search among the plans of a run's engines, which are in turn. Without `time`
/// it grows with the pairs.
void share_time(std::span<Plan> plans, std::optional<Seconds> time, std::size_t pairs);

}  // namespace atomverify
