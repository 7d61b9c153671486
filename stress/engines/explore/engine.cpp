// Runs the exploring jobs, and turns their candidates into witnesses.

#include "engines/engine.hpp"

#include <fmt/format.h>

#include "engines/claims.hpp"
#include "engines/explore/histories.hpp"
#include "engines/explore/rows.hpp"
#include "engines/explore/search.hpp"
#include "engines/pair_table.hpp"
#include "findings/finding.hpp"
#include "findings/wording.hpp"

namespace atomverify {
namespace {

constexpr Job explore_job{"exploring", run_explore, true};
constexpr Job histories_job{"exploring long histories", run_histories, true};
constexpr Job four_threads_job{
    .name = "exploring four threads", .work = run_four_threads, .instrumented = true, .threads = 4};
constexpr Job second_calls_job{"exploring second calls", run_second_calls, true};
constexpr Job explain_job{"explaining", run_explain, true};
constexpr Job confirm_job{"confirming", run_confirm, true};
constexpr Job explore_claims_job{"exploring claimed orders", explore_claims, true};
constexpr Job probe_orders_job{"probing orders", probe_orders, true};
constexpr Job instrumented_load_job{"loading with instrumentation", emit_description, true};

/// Each group has a worker of its own, and a share of the pairs.
std::uint32_t groups_for(const Entries& entries, const Plan& plan) {
  constexpr std::size_t least_pairs = 512;
  constexpr std::size_t most_groups = 8;
  if (plan.job != explore_job.name) {
    return 1;
  }
  const std::size_t groups =
      std::min({own_pairs(entries, plan).size() / least_pairs, plan.target.cores.size(),
                static_cast<std::size_t>(plan.target.threads), most_groups});
  return static_cast<std::uint32_t>(std::max<std::size_t>(groups, 1));
}

class Exploring {
 public:
  explicit Exploring(Supervisor& supervisor)
      : supervisor_(supervisor),
        seen_(supervisor.seen()),
        // Starting a worker and following one schedule needs no patience.
        deadline_(supervisor.time_left() + Seconds(1)) {}

  /// Whether the module to explore builds and loads. If not, that is noted as not covered.
  bool can_start() {
    std::size_t entries = 0;
    const Stopwatch stopwatch;
    auto failure = supervisor_.failure_of(plan_for(instrumented_load_job), [&](const Event& event) {
      if (const auto* description = std::get_if<Description>(&event)) {
        entries = description->entries.size();
      }
    });
    deadline_.postpone(stopwatch.elapsed());
    if (!failure && entries != seen_.description.entries.size()) {
      failure = "it lists other operations";
    }
    if (failure) {
      note({}, "with instrumentation, " + *failure);
    }
    return !failure;
  }

  /// Runs the search of small scenarios, and then the other jobs.
  void search_all(Plan plan) {
    // By default they end when their work is done. Of a time that is set, they get a part.
    const Seconds part = plan.open_ended ? std::min(plan.budget / 4, Seconds(30)) : Seconds{};
    Plan further = plan;
    further.budget = part;
    further.patience = plan.open_ended
                           ? std::max(plan.first_round, std::min(plan.patience, Seconds(1)))
                           : plan.budget + plan.patience;
    plan.budget -= part;
    search(plan);
    if (plan.cases.empty() || !seen_.evidence.explore) {
      return;
    }
    // They inject no stale reads, and so have no say in this.
    const MemoryModel model = seen_.evidence.explore->memory_model;
    for (const Job* job : {&histories_job, &four_threads_job}) {
      further.job = job->name;
      further.known = seen_.witnesses;
      if (!OpenCases(seen_.description.entries, further).in_a_hurry() && !deadline_.passed()) {
        search(further);
      }
    }
    seen_.evidence.explore.value().memory_model = model;
  }

  void search(Plan plan) {
    // Each costs seconds, and a library that waits unseen tends to do so everywhere.
    constexpr int max_unseen_waits = 2;
    const Deadline budget(plan.budget);
    const Deadline first_round(plan.first_round);
    const auto take_candidate = [&](const Witness& candidate) {
      const std::optional<Witness> witness = confirm(candidate);
      if (is_in_doubt(witness.value_or(candidate).interleaving.value(), plan.target.memory_model)) {
        plan.has_warned = true;
        if (witness && seen_.warnings.empty()) {
          seen_.warnings.push_back(*witness);
        }
      } else if (witness) {
        seen_.witnesses.push_back(*witness);
      } else if (!finds_what_led_to(candidate)) {
        avoided_.push_back(entries_in(candidate.scenario));
        note(avoided_.back(),
             deadline_.passed() ? "a failure was met, but --patience left no time to confirm it"
                                : "a failure was met, but could not be confirmed on real threads");
      }
    };
    for (int restart = 0; restart <= max_restarts && unseen_waits_ < max_unseen_waits; ++restart) {
      plan.stalled = avoided_;
      plan.budget = budget.left();
      plan.first_round = first_round.left();
      const JobEnd end = follow(plan, take_candidate);
      if (end.ending == Ending::stalled && !end.entry_set.empty()) {
        ++unseen_waits_;
        avoided_.push_back(end.entry_set);
        note(end.entry_set, "it waits in inline assembly or in a prebuilt library");
      }
      if (end.entry_set.empty() || deadline_.passed()) {
        return;
      }
    }
  }

  /// Adds an interleaving to each finding's witness that has none, where one can be found.
  void explain_findings(Tolerance tolerance) {
    const auto is_covered = [&](const EntrySet& entry_set) {
      return std::ranges::none_of(seen_.not_covered, [&](const NotCovered& noted) {
        return noted.engine.value_or(Engine::explore) == Engine::explore &&
               std::ranges::includes(entry_set, noted.entry_set);
      });
    };
    for (const Finding& finding :
         group_into_findings(seen_.description.entries, seen_.witnesses, tolerance)) {
      Witness witness = finding.witness;
      if (witness.interleaving || !witness.outcome ||
          descriptor_of(witness.engine).traits.runs_alone || deadline_.passed() ||
          !is_covered(entries_in(witness.scenario))) {
        continue;
      }
      ReplayEvidence unused;
      if (const auto explained = explain(witness.scenario, MemoryModel::sc, unused);
          explained && explained->kind == witness.kind) {
        witness.outcome = explained->outcome;
        witness.interleaving = explained->interleaving;
        seen_.witnesses.push_back(witness);
      }
    }
  }

  /// Explores one scenario. The witness has been confirmed.
  std::optional<Witness> explain(const Scenario& scenario, MemoryModel model,
                                 ReplayEvidence& evidence) {
    Plan plan = plan_for(explain_job);
    plan.target.memory_model = model;
    plan.witness.scenario = scenario;
    plan.patience = deadline_.left() / 2;
    std::optional<Witness> witness;
    follow(plan, [&](const Witness& candidate) { witness = confirm(candidate); }, &evidence);
    return witness && is_in_doubt(witness->interleaving.value(), model) ? std::nullopt : witness;
  }

 private:
  [[nodiscard]] Plan plan_for(const Job& job) const {
    return supervisor_.plan_for(job, Engine::explore);
  }

  void note(const EntrySet& entry_set, const std::string& why) {
    seen_.note({Engine::explore, entry_set, why});
  }

  /// A crash is a candidate too.
  JobEnd follow(const Plan& plan, const std::function<void(const Witness&)>& on_candidate,
                ReplayEvidence* evidence = nullptr) {
    const std::uint32_t groups = groups_for(seen_.description.entries, plan);
    std::vector<Plan> plans(groups, plan);
    for (std::uint32_t group = 0; group < groups; ++group) {
      plans[group].become_group({group, groups});
    }
    JobEnd end = supervisor_.run_all(plans, [&](const Event& event) {
      if (const auto* candidate = std::get_if<Candidate>(&event)) {
        on_candidate(candidate->witness);
      } else if (const auto* suggestion = std::get_if<Suggestion>(&event)) {
        seen_.suggested.push_back(suggestion->scenario);
      } else if (evidence != nullptr && std::holds_alternative<ReplayEvidence>(event)) {
        *evidence = std::get<ReplayEvidence>(event);
      }
    });
    if (end.ending == Ending::crashed && end.schedule && !end.scenario.steps.empty()) {
      on_candidate({.kind = FindingKind::crash,
                    .scenario = end.scenario,
                    .interleaving = Interleaving{*end.schedule}});
    }
    return end;
  }

  /// A failure that a fresh worker does not have may come of an earlier run, which ended well but
  /// left a lock taken. Returns whether such a run was found, and has become a witness.
  bool finds_what_led_to(const Witness& unconfirmed) {
    const EntrySet entry_set = entries_in(unconfirmed.scenario);
    if (deadline_.passed() || has_stale_read(unconfirmed) ||
        !looked_into_.insert(entry_set).second) {
      return false;
    }
    Plan plan = plan_for(second_calls_job);
    plan.entries = plan.selected = entry_set;
    plan.shard = {};
    plan.patience = std::min(deadline_.left() / 2, Seconds(1));
    const std::size_t known = seen_.witnesses.size();
    supervisor_.try_out(plan, [&](const Event& event) {
      const auto* candidate = std::get_if<Candidate>(&event);
      if (const auto witness = candidate != nullptr ? confirm(candidate->witness) : std::nullopt) {
        seen_.witnesses.push_back(*witness);
      }
    });
    return seen_.witnesses.size() > known;
  }

  std::optional<Witness> confirm(const Witness& candidate) {
    const std::string id = finding_id(seen_.description.entries, candidate);
    if (deadline_.passed() || too_slow_.contains(id)) {
      return std::nullopt;
    }
    Plan plan = plan_for(confirm_job);
    plan.witness = candidate;
    // Further types of a finding that is already proven need not stay stuck as long.
    plan.budget = Seconds(proven_.contains(id) ? 0.02 : 1);
    plan.patience = deadline_.left();
    std::optional<Witness> shown;
    Witness so_far = candidate;
    const JobEnd end = supervisor_.try_out(plan, [&](const Event& event) {
      if (const auto* progress = std::get_if<Candidate>(&event)) {
        so_far = progress->witness;
      } else if (const auto* witness = std::get_if<Witness>(&event)) {
        shown = *witness;
      }
    });
    if (end.ending == Ending::crashed && candidate.kind == FindingKind::crash) {
      shown = so_far;
      shown->detail = end.detail;
    }
    if (shown) {
      shown->engine = Engine::explore;
      proven_.insert(id);
    } else if (!proven_.contains(id) && plan.patience - deadline_.left() > Seconds(0.5)) {
      too_slow_.insert(id);
    }
    return shown;
  }

  Supervisor& supervisor_;
  Observations& seen_;
  Deadline deadline_;
  /// They waited unseen, or failed without a proof.
  std::vector<EntrySet> avoided_;
  /// The ids of the findings that have been proven, and of those that took long not to be.
  std::set<std::string> proven_, too_slow_;
  std::set<EntrySet> looked_into_;
  int unseen_waits_ = 0;
};

bool has_blind_spots(const Observations& seen) {
  return std::ranges::count(seen.not_covered, Engine::explore, &NotCovered::engine) > 0;
}

class ExploreEngine : public EngineDescriptor {
 public:
  // It goes before the races: it finds a deadlock at once, which would stall them.
  ExploreEngine()
      : EngineDescriptor(
            {.turn = 20,
             .authority = 20,
             .jobs = {explore_job, histories_job, four_threads_job, second_calls_job, explain_job,
                      confirm_job, explore_claims_job, probe_orders_job, instrumented_load_job}}) {}

  [[nodiscard]] bool runs_on(Backend backend) const override { return backend->explorable; }

  void claim_time(Plan& plan, TimePool& pool) const override {
    if (plan.leads) {
      // An interpreter gets through thousands of scenarios in a small part of the time for races.
      const bool brief = plan.target.backend->runs_on == RunsOn::interpreter && !pool.set_by_user;
      plan.budget = brief ? std::min(pool.left, pool.for_pairs + Seconds(0.25)) : pool.left;
      plan.open_ended = true;
      // What it finds alone should not depend on how busy the machine is.
      plan.first_round = plan.patience / 4;
      return;
    }
    // By default it comes on top, and ends with its first round. Later rounds give less than races.
    plan.open_ended = pool.set_by_user;
    plan.budget = pool.set_by_user ? std::min(pool.left / 4, pool.for_pairs + pool.left / 10)
                                   : std::min(pool.left, Seconds(2) + pool.left / 4);
    plan.patience = 2 * plan.budget;
    pool.left -= pool.set_by_user ? plan.budget : Seconds{};
  }

  void search(Supervisor& supervisor, const Plan& plan) const override {
    if (Exploring exploring(supervisor); exploring.can_start()) {
      exploring.search_all(plan);
      if (has_claims(supervisor.seen().description.entries, plan.selected)) {
        exploring.search(supervisor.plan_for(explore_claims_job, Engine::explore));
      }
    }
  }

  /// With no case to decide there are no pairs, which leaves steering each entry alone.
  void search_alone(Supervisor& supervisor, const Plan& plan) const override {
    Plan alone = plan;
    alone.cases.clear();
    alone.first_round = plan.patience / 2;
    search(supervisor, alone);
  }

  void follow_up(Supervisor& supervisor, const Plan& plan) const override {
    Exploring(supervisor).explain_findings(plan.tolerance);
  }

  ReplayEvidence replay(Supervisor& supervisor, const Plan& plan) const override {
    const std::size_t known = supervisor.seen().witnesses.size();
    const ReplayEvidence explored = explore_witness(supervisor, plan);
    return plan.target.backend->runs_on == RunsOn::interpreter || explored.sufficient ||
                   plan.witness.scenario.setting != Setting{} ||
                   supervisor.seen().witnesses.size() > known
               ? explored
               : supervisor.run_replay(plan);
  }

  [[nodiscard]] bool suffices(const Observations& seen, Case contract) const override {
    const auto pairs = seen.pairs.find(Engine::explore);
    return !has_blind_spots(seen) && pairs != seen.pairs.end() &&
           pairs->second.coverage(contract).without_evidence == 0;
  }

  [[nodiscard]] std::string shortfall(const Observations& seen, Case contract) const override {
    if (has_blind_spots(seen)) {
      return seen.description.platform.is_device()
                 ? "Exploration cannot speak for what is not covered. Run that on a GPU."
                 : "Exploration cannot speak for what is not covered. Add the stress engine.";
    }
    if (!seen.pairs.contains(Engine::explore)) {
      return "Nothing was explored: that takes two threads, though only one core.";
    }
    const Coverage& pairs = seen.pairs.at(Engine::explore).coverage(contract);
    return fmt::format("In case {}, {} of {} pairs were not explored to the end. Raise --patience.",
                       name_of(contract), grouped(pairs.without_evidence), grouped(pairs.total));
  }

  [[nodiscard]] EvidenceRows rows(const Counts& counts) const override {
    return exploration_rows(counts.evidence.explore.value(), counts.violation);
  }

  [[nodiscard]] std::string meaning_of_pass(bool, Backend backend) const override {
    return fmt::format(
        "This is exact for the scenarios explored, in the {}. A fault that needs other operands, "
        "more calls or two stale reads could still hide.",
        backend->runs_on == RunsOn::interpreter ? "interpreted PTX" : "instrumented build");
  }

  [[nodiscard]] std::string provenance(const Witness& witness, Backend backend) const override {
    if (has_stale_read(witness)) {
      return "Found by exploration, which injected the stale read; no hardware was seen to do "
             "this.";
    }
    return backend->runs_on == RunsOn::interpreter
               ? "Found by exploring the interpreted PTX; it shows on every replay."
               : "Found by exploration, and confirmed on real threads.";
  }
};

}  // namespace

const EngineDescriptor& explore_engine() {
  static const ExploreEngine engine;
  return engine;
}

void explore_orders(Supervisor& supervisor) {
  if (Exploring exploring(supervisor); exploring.can_start()) {
    exploring.search(supervisor.plan_for(probe_orders_job, Engine::explore));
  }
}

ReplayEvidence explore_witness(Supervisor& supervisor, const Plan& plan) {
  ReplayEvidence evidence;
  // The same search finds the same schedule, and still means something once the code has changed.
  if (Exploring exploring(supervisor);
      plan.witness.interleaving && plan.target.backend->explorable && exploring.can_start()) {
    if (std::optional<Witness> again =
            exploring.explain(plan.witness.scenario, plan.target.memory_model, evidence)) {
      again->shrunk = plan.witness.shrunk;
      supervisor.seen().witnesses.push_back(*again);
    }
  }
  return evidence;
}

}  // namespace atomverify
