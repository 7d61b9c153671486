#include <fmt/format.h>

#include "engines/engine.hpp"
#include "engines/judging.hpp"
#include "engines/sequential/misreading.hpp"
#include "findings/wording.hpp"
#include "generators/call_sites.hpp"
#include "generators/scenarios.hpp"
#include "model/fields.hpp"

namespace atomverify {
namespace {

std::vector<Scenario> scenarios_for(const Entries& entries, EntryIndex entry, Rng& rng) {
  constexpr int random_scenarios = 512;
  std::vector<Scenario> scenarios = edge_scenarios(entries, entry, rng);
  const auto generator = solo_scenarios(entries, entry);
  for (int i = 0; i < random_scenarios; ++i) {
    scenarios.push_back(generator(rng.split(), rc::kNominalSize).value());
  }
  return scenarios;
}

void repeat_with_results_unused(std::vector<Scenario>& scenarios) {
  for (std::size_t i = 0, used = scenarios.size(); i < used; ++i) {
    if (const Step step = with_result_unused(scenarios[i].steps.front()); step.result_unused) {
      scenarios.push_back({scenarios[i].initial, {step}});
    }
  }
}

/// They come last, so that a call site is blamed only for what an ordinary call gets right.
void add_call_sites(const Executor& executor, EntryIndex entry, std::vector<Scenario>& scenarios) {
  for (const CallSite site : all_of<CallSite>()) {
    if (executor.has_call_site(entry, site)) {
      std::ranges::move(call_site_solos(executor.entries(), entry, site),
                        std::back_inserter(scenarios));
    }
  }
}

Scenario matching_cas(const Entries& entries, EntryIndex entry) {
  Step step = step_of(entries, entry, 0, 0);
  step.operands = {0, number_for(step, 1)};
  return {0, {step}};
}

/// A CAS that compares padding may find other bytes there each time, through no fault of its own.
void check_cas_succeeds(Executor& executor, EntryIndex index, const Emit& emit) {
  const Entry& entry = executor.entries()[index];
  const auto stuck = check_weak_cas_succeeds(executor, matching_cas(executor.entries(), index));
  if (stuck && entry.custom && entry.custom->is_padded) {
    emit(NotCovered{{}, {index}, "it never swaps, perhaps because it compares padding"});
  } else if (stuck) {
    emit(*stuck);
  }
}

void run_sequential(Executor& executor, const Plan& plan, const Emit& emit) {
  const Entries& entries = executor.entries();
  Rng rng(plan.seed);
  SequentialEvidence evidence;
  for (const EntryIndex entry : plan.entries) {
    warm_up(executor, entry);
    std::vector<Scenario> scenarios = scenarios_for(entries, entry, rng);
    if (executor.platform().is_device()) {
      repeat_with_results_unused(scenarios);
    }
    add_call_sites(executor, entry, scenarios);
    drop_unrunnable(executor, scenarios, emit);
    if (const std::string_view obstacle = executor.obstacle_to_inlining(entry); !obstacle.empty()) {
      emit(Unexercised{std::string(obstacle), entries[entry].file, entries[entry].line});
    }
    if (const auto witness = check_alone(executor, scenarios)) {
      emit(*witness);
      Witness shrunk = shrink_witness(executor, *witness, rng, Deadline(plan.time_left));
      shrunk.misreading = find_misreading(executor, shrunk, scenarios);
      emit(Shrunk{shrunk});
    } else if (may_fail_freely(entries[entry])) {
      check_cas_succeeds(executor, entry, emit);
    }
    evidence.calls += scenarios.size();
    evidence.entries += 1;
    evidence.inlined += executor.has_call_site(entry, CallSite::repeated) ? 1 : 0;
    emit(Evidence{.sequential = evidence});
  }
}

class SequentialEngine : public EngineDescriptor {
 public:
  SequentialEngine()
      : EngineDescriptor({.turn = 10,
                          .authority = 0,
                          .jobs = {{"sequential", run_sequential}},
                          .runs_alone = true}) {}

  /// It has a fixed amount of work.
  void claim_time(Plan&, TimePool&) const override {}

  void search(Supervisor& supervisor, const Plan& whole) const override {
    Observations& seen = supervisor.seen();
    std::uint64_t finished = 0;
    std::uint64_t inlined = 0;
    Plan plan = whole;
    plan.entries = whole.selected;
    std::erase_if(plan.entries,
                  [&](EntryIndex each) { return seen.description.entries[each].is_fence(); });
    while (!plan.entries.empty() && seen.is_worth_going_on()) {
      std::ptrdiff_t done = 0;
      const JobEnd end = supervisor.run(plan, [&, earlier = inlined](const Event& event) {
        if (const auto* told = std::get_if<Evidence>(&event)) {
          ++done;
          inlined = earlier + told->sequential.value().inlined;
        }
      });
      finished += static_cast<std::uint64_t>(done);
      if (!end.is_resumable()) {
        break;
      }
      plan.entries.erase(plan.entries.begin(), plan.entries.begin() + done);
    }
    SequentialEvidence sum = seen.evidence.sequential.value_or(SequentialEvidence{});
    sum.entries = finished;
    sum.inlined = inlined;
    seen.evidence.sequential = sum;
  }

  /// Only a finding or a time-out keeps it from its end.
  [[nodiscard]] bool suffices(const Observations&, Case) const override { return true; }
  [[nodiscard]] std::string shortfall(const Observations&, Case) const override { return ""; }

  [[nodiscard]] EvidenceRows rows(const Counts& counts) const override {
    const SequentialEvidence& done = counts.evidence.sequential.value();
    EvidenceRows rows{
        {"sequential",
         fmt::format("{} on one thread, to {} of {} operations and types",
                     counted(done.calls, "call"), grouped(done.entries), grouped(counts.entries))}};
    if (done.inlined > 0) {
      rows.push_back(
          {"", fmt::format("{} of them also inlined into callers", grouped(done.inlined))});
    }
    return rows;
  }

  [[nodiscard]] std::string meaning_of_pass(bool, Backend) const override {
    return "This vouches for one thread only: nothing was raced.";
  }
};

}  // namespace

const EngineDescriptor& sequential_engine() {
  static const SequentialEngine engine;
  return engine;
}

}  // namespace atomverify
