#include "engines/engine.hpp"

#include <fmt/ranges.h>

#include <random>

#include "engines/claims.hpp"
#include "engines/stress/race_tests.hpp"
#include "findings/notation.hpp"
#include "findings/wording.hpp"

namespace atomverify {
namespace {

constexpr Job race_claims_job{"racing claimed orders", race_claims};

void add_pair_rows(const Counts& counts, const Coverage& pairs, const std::string& of_case,
                   EvidenceRows& rows) {
  std::string text =
      fmt::format("{}{} of {} held", of_case, grouped(pairs.held), grouped(pairs.total));
  if (pairs.set_aside > 0) {
    text += fmt::format(", {} failed or were left out for a finding", grouped(pairs.set_aside));
  }
  if (pairs.without_evidence > 0) {
    text +=
        fmt::format(", {} {}", grouped(pairs.without_evidence),
                    counts.violation ? "not pursued once the case was broken" : "without evidence");
  }
  rows.push_back({"pairs", text});
  const RaceTotals totals = counts.evidence.stress->totals;
  if (totals.control_rounds > 0 && pairs.has_controls() &&
      (pairs.without_evidence == 0 || !counts.violation)) {
    rows.push_back(
        {"controls",
         pairs.without_evidence == 0
             ? "a deliberately broken twin of each pair raced beside it, and every twin was caught"
             : "a deliberately broken twin of each pair raced beside it, and some were caught too "
               "rarely"});
    rows.push_back({"",
                    fmt::format("each at least {}; in {:.0f}% of their rounds in all",
                                counted(pairs.fewest_control_catches, "time"),
                                100.0 * static_cast<double>(totals.control_catches) /
                                    static_cast<double>(totals.control_rounds)),
                    true});
  }
}

class StressEngine : public EngineDescriptor {
 public:
  StressEngine()
      : EngineDescriptor({.turn = 30,
                          .authority = 40,
                          .jobs = {{"stress", run_stress}, race_claims_job},
                          .needs_parallelism = true}) {}

  [[nodiscard]] bool runs_on(Backend backend) const override {
    return backend->runs_on != RunsOn::interpreter;
  }

  /// Most races show within milliseconds, and need not wait for exploration to end.
  void look_first(Supervisor& supervisor, Plan& plan) const override {
    Plan brief = plan;
    brief.budget = std::min(plan.budget / 8, Seconds(1));
    brief.patience = {};
    const Stopwatch stopwatch;
    supervisor.glance(brief);
    plan.budget -= std::min(stopwatch.elapsed(), brief.budget);
  }

  void search(Supervisor& supervisor, const Plan& given) const override {
    Plan plan = given;
    plan.suggested = supervisor.seen().suggested;
    if (has_claims(supervisor.seen().description.entries, plan.selected)) {
      Plan claims = supervisor.plan_for(race_claims_job, Engine::stress);
      claims.budget = plan.budget / 8;
      plan.budget -= claims.budget;
      supervisor.run_to_end(claims);
    }
    supervisor.run_to_end(
        plan, plan.target.backend->runs_on == RunsOn::host_threads ? plans_for_groups : nullptr);
  }

  ReplayEvidence replay(Supervisor& supervisor, const Plan& plan) const override {
    // If exploration has explained the witness, it is the surer way to show it.
    const std::size_t known = supervisor.seen().witnesses.size();
    const ReplayEvidence explored = explore_witness(supervisor, plan);
    return supervisor.seen().witnesses.size() > known ? explored : supervisor.run_replay(plan);
  }

  [[nodiscard]] bool suffices(const Observations& seen, Case contract) const override {
    const auto pairs = seen.pairs.find(Engine::stress);
    return pairs != seen.pairs.end() && pairs->second.coverage(contract).without_evidence == 0;
  }

  [[nodiscard]] std::string shortfall(const Observations& seen, Case contract) const override {
    if (!seen.pairs.contains(Engine::stress)) {
      return "The races did not finish.";
    }
    const PairEvidence& pairs = seen.pairs.at(Engine::stress);
    std::vector<std::string> examples;
    for (const Pair& pair : pairs.lacking) {
      if (implies(contract, pair.weakest) && examples.size() < 3) {
        examples.push_back(pair_text(seen.description.entries, pair));
      }
    }
    return fmt::format(
        "In case {}, the control of {} of {} pairs was caught too rarely (such as {}), so a fault "
        "might not have shown. Free two cores, or raise --patience.",
        name_of(contract), grouped(pairs.coverage(contract).without_evidence),
        grouped(pairs.coverage(contract).total), fmt::join(examples, "; "));
  }

  [[nodiscard]] EvidenceRows rows(const Counts& counts) const override {
    const StressEvidence& stress = counts.evidence.stress.value();
    EvidenceRows rows{
        {"stress", fmt::format("{} raced on up to {} threads, and each result checked",
                               counted(stress.totals.operations, "call"),
                               std::max<std::uint64_t>(stress.most_threads, 2))},
        {"",
         fmt::format("{} in {:.1f} s", counted(stress.totals.scenarios, "scenario"),
                     stress.totals.seconds),
         true}};
    // A case's pairs include those of the cases that it implies.
    std::map<Case, Coverage> strongest = counts.pairs;
    std::erase_if(strongest, [&](const auto& weak) {
      return std::ranges::any_of(counts.pairs, [&](const auto& strong) {
        return strong.first != weak.first && implies(strong.first, weak.first);
      });
    });
    for (const auto& [contract, pairs] : strongest) {
      add_pair_rows(counts, pairs,
                    strongest.size() > 1 ? fmt::format("case {}: ", name_of(contract)) : "", rows);
    }
    return rows;
  }

  [[nodiscard]] std::string meaning_of_pass(bool with_expected_findings, Backend) const override {
    return with_expected_findings
               ? "Only expected findings showed. Any pair left out for them was not tested."
               : "No fault showed. One that needs rarer timing or values than these could still "
                 "hide.";
  }

  [[nodiscard]] std::string provenance(const Witness& witness, Backend) const override {
    return witness.outcome ? fmt::format("Seen in {} of {}.", grouped(witness.seen),
                                         counted(witness.rounds, "round"))
                           : "";
  }
};

}  // namespace

const EngineDescriptor& stress_engine() {
  static const StressEngine engine;
  return engine;
}

std::vector<Plan> plans_for_groups(const Plan& plan) {
  std::vector<int> cores = plan.target.cores;
  const int threads = std::min(plan.target.threads, static_cast<int>(cores.size()));
  if (threads < max_threads + 2) {
    return {plan};
  }
  // Neighbouring numbers are often alike in distance, and races need all distances.
  std::ranges::shuffle(cores, std::mt19937_64(plan.seed));
  const auto count = static_cast<std::uint32_t>(1 + (threads - max_threads) / 2);
  std::vector<Plan> plans(count, plan);
  for (std::uint32_t group = count; group-- > 0;) {
    Plan& own = plans[group];
    own.become_group({group, count});
    own.target.threads = group == 0 ? max_threads : 2;
    // The first group also moves among the cores that are left over.
    const auto taken = group == 0 ? cores.begin() : cores.end() - 2;
    own.target.cores.assign(taken, cores.end());
    cores.erase(taken, cores.end());
  }
  return plans;
}

}  // namespace atomverify
