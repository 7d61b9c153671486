#include "campaign/replay.hpp"

#include <utility>

#include "campaign/exploration.hpp"
#include "campaign/investigation.hpp"
#include "campaign/race_watch.hpp"
#include "campaign/verdict.hpp"
#include "generators/portability.hpp"
#include "report/notation.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

EntryIndex find_entry(const Entries& entries, const EntryKey& key, const SavedWitness& witness) {
  int listing = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (operation_label(entries[i]).name == key.operation && entries[i].cxx_type == key.cxx_type &&
        listing++ == key.listing) {
      return static_cast<EntryIndex>(i);
    }
  }
  throw Error("cannot replay {}: the subject no longer lists {} for {}", witness.id, key.operation,
              key.cxx_type);
}

Witness bound_to(const Description& subject, const SavedWitness& saved) {
  const Entries& entries = subject.entries;
  Witness witness = saved.witness;
  for (Step& step : witness.scenario.steps) {
    if (step.entry != bystander) {
      step.entry = find_entry(entries, saved.keys.at(step.entry), saved);
      step.form = entries[step.entry].form;
      step.operation = entries[step.entry].operation;
      if (std::exchange(step.result_unused, false) && subject.platform.is_device()) {
        step = with_result_unused(step);
      }
      if (step.type != entries[step.entry].type) {
        throw Error("cannot replay {}: {} is not {} here", saved.id, entries[step.entry].cxx_type,
                    name_of(step.type));
      }
    }
  }
  // Only the worker can follow an adapter's own meanings.
  const bool is_custom = std::ranges::any_of(entries_in(witness.scenario), [&](EntryIndex each) {
    return entries[each].custom.has_value();
  });
  if (witness.engine != Engine::storm && !witness.unmet && !is_custom &&
      !is_portable(witness.scenario)) {
    throw Error("cannot replay {}: platforms may differ on its operands", saved.id);
  }
  return witness;
}

ReplayEvidence watch_again(const Witness& witness, SubjectRun& run) {
  require_sanitizer(run);
  Result& result = run.result();
  Plan plan = run.instrumented_plan(Job::tsan, witness.scenario.threads());
  plan.witness = witness;
  result.races.clear();
  result.tsan.reset();
  run.run(plan, "replaying", [&](const Event& event) { record_watch(result, event, true); });
  return {.totals = {}, .sufficient = std::exchange(result.tsan, {}).has_value()};
}

ReplayEvidence run_again(const Request& request, const Witness& witness, SubjectRun& run) {
  Result& result = run.result();
  if (witness.kind == FindingKind::data_race) {
    return watch_again(witness, run);
  }
  if (witness.unmet) {
    const std::vector<Answer> answers = ask(run, entries_in(witness.scenario));
    hold_to({witness.unmet->required}, answers, result);
    return {.totals = {}, .sufficient = !answers.empty()};
  }
  if (witness.interleaving && supports(result.backend, Engine::explore) && run.can_instrument()) {
    // The same search finds the same schedule, and still means something once the code has changed.
    auto [again, evidence] = Exploring(run).explain(witness.scenario);
    if (again) {
      again->shrunk = witness.shrunk;
      result.witnesses.push_back(*again);
    }
    if (again || (evidence.sufficient && witness.engine == Engine::explore)) {
      return evidence;
    }
  }
  Plan plan = run.plan_for(Job::replay);
  plan.witness = witness;
  plan.budget = request.time.value_or(Seconds(0.5));
  ReplayEvidence evidence;
  run.run(plan, "replaying",
          [&](const Event& event) { evidence = std::get<ReplayEvidence>(event); });
  return evidence;
}

void replay_witness(const Request& request, const SavedWitness& witness, SubjectRun& run) {
  Result& result = run.result();
  const std::size_t witnesses_before = result.witnesses.size();
  const ReplayEvidence evidence = run_again(request, bound_to(result.description, witness), run);

  Verdict verdict = evidence.sufficient ? Verdict::pass : Verdict::inconclusive;
  if (result.witnesses.size() > witnesses_before) {
    verdict = Verdict::violation;
  } else if (!evidence.sufficient) {
    result.reasons.push_back(fmt::format(
        "{} did not show, but in {} rounds its control was caught only {} times. Free two cores, "
        "or raise --patience.",
        witness.id, grouped(evidence.totals.rounds), grouped(evidence.totals.control_catches)));
  }
  result.replays.push_back({witness.id, verdict, evidence});
}

}  // namespace

EntryKey key_of(const Entries& entries, EntryIndex index) {
  const Entry& entry = entries.at(index);
  const auto earlier =
      std::count_if(entries.begin(), entries.begin() + index, [&](const Entry& each) {
        return same_operation(each, entry) && each.cxx_type == entry.cxx_type;
      });
  return {operation_label(entry).name, entry.cxx_type, static_cast<int>(earlier)};
}

Result run_replay(const Request& request, const SavedResult& saved, const Observer& observer) {
  SubjectRun run(request, saved, observer);
  Result result = run.carry_out([&] {
    for (const SavedWitness& witness : saved.witnesses) {
      replay_witness(request, witness, run);
    }
  });
  conclude(result, request, {});
  return result;
}

}  // namespace atomverify
