#include "campaign/replay.hpp"

#include <utility>

#include "campaign/verdict.hpp"
#include "generators/portability.hpp"
#include "report/notation.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

EntryIndex find_entry(const Entries& entries, const EntryKey& key, const SavedWitness& witness) {
  int listing = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].operation == key.operation && entries[i].cxx_type == key.cxx_type &&
        listing++ == key.listing) {
      return static_cast<EntryIndex>(i);
    }
  }
  throw Error("cannot replay {}: the subject no longer lists {} for {}", witness.id,
              name_of(key.operation), key.cxx_type);
}

Defect bound_to(const Description& subject, const SavedWitness& witness) {
  const Entries& entries = subject.entries;
  Defect defect = witness.defect;
  for (Step& step : defect.scenario.steps) {
    if (step.entry != bystander) {
      step.entry = find_entry(entries, witness.keys.at(step.entry), witness);
      step.form = entries[step.entry].form;
      if (std::exchange(step.result_unused, false) && subject.platform.is_device()) {
        step = with_result_unused(step);
      }
      if (step.type != entries[step.entry].type) {
        throw Error("cannot replay {}: {} is not {} here", witness.id, entries[step.entry].cxx_type,
                    name_of(step.type));
      }
    }
  }
  if (defect.engine != Engine::storm && !is_portable(defect.scenario)) {
    throw Error("cannot replay {}: platforms may differ on its operands", witness.id);
  }
  return defect;
}

void replay_witness(const Request& request, const SavedWitness& witness, SubjectRun& run) {
  Result& result = run.result();
  Plan plan = run.plan_for(Job::replay);
  plan.witness = bound_to(result.description, witness);
  plan.budget = request.time.value_or(Seconds(0.5));
  const std::size_t defects_before = result.defects.size();
  ReplayEvidence evidence;
  run.run(plan, "replaying",
          [&](const Event& event) { evidence = std::get<ReplayEvidence>(event); });

  Verdict verdict = evidence.sufficient ? Verdict::pass : Verdict::inconclusive;
  if (result.defects.size() > defects_before) {
    verdict = Verdict::violation;
  } else if (!evidence.sufficient) {
    result.reasons.push_back(fmt::format(
        "{} did not show, but in {} rounds its control was caught only {} times. Free two cores, "
        "or "
        "raise --patience.",
        witness.id, grouped(evidence.totals.rounds), grouped(evidence.totals.control_catches)));
  }
  result.replays.push_back({witness.id, verdict, evidence.totals});
}

}  // namespace

EntryKey key_of(const Entries& entries, EntryIndex index) {
  const Entry& entry = entries.at(index);
  const auto earlier =
      std::count_if(entries.begin(), entries.begin() + index, [&](const Entry& each) {
        return each.operation == entry.operation && each.cxx_type == entry.cxx_type;
      });
  return {entry.operation, entry.cxx_type, static_cast<int>(earlier)};
}

Result run_replay(const Request& request, const SavedResult& saved, const Observer& observer) {
  SubjectRun run(request, saved.backend, saved.subject, saved.device, observer);
  Result result = run.carry_out([&] {
    for (const SavedWitness& witness : saved.witnesses) {
      replay_witness(request, witness, run);
    }
  });
  conclude(result, {});
  return result;
}

}  // namespace atomverify
