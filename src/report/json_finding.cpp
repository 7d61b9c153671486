#include <fmt/format.h>

#include "campaign/replay.hpp"
#include "report/again.hpp"
#include "report/finding_text.hpp"
#include "report/interleaving_text.hpp"
#include "report/json_parts.hpp"

namespace atomverify {
namespace {

/// A string, because many JSON readers round integers above 2^53.
std::string hex(Bits bits) { return fmt::format("0x{:x}", bits); }

OrderedJson step_json(const Entries& entries, const Step& step, const Reply* reply,
                      const Notation& notation) {
  OrderedJson json = step.entry == bystander ? OrderedJson{{"operation", name_of(step.operation)},
                                                           {"type", name_of(step.type)},
                                                           {"bystander", true}}
                                             : entry_json(entries, step.entry);
  if (step.result_unused) {
    json["result_unused"] = true;
  }
  json["offset"] = step.offset;
  std::vector operands{hex(step.operands.a), hex(step.operands.b)};
  operands.resize(static_cast<std::size_t>(operand_count(step.operation)));
  json["operands"] = operands;
  if (reply != nullptr && reveals_value(step.form)) {
    json["returned"] = hex(reply->value);
  }
  if (reply != nullptr && reveals_swap(step.form)) {
    json["swapped"] = reply->swapped;
  }
  json["text"] = reply != nullptr ? notation.call(step, *reply) : notation.call(step);
  return json;
}

OrderedJson storm_proof_json(const Entries& entries, const StormProof& storm_proof,
                             const Notation& notation) {
  const auto call_json = [&](const WitnessCall& call) {
    OrderedJson json = step_json(entries, call.step, &call.reply, notation);
    json["thread"] = call.lane;
    return json;
  };
  return {{"flaw", name_of(storm_proof.anomaly)},
          {"threads", storm_proof.lanes},
          {"calls", storm_proof.calls},
          {"final", hex(storm_proof.final)},
          {"type", name_of(storm_proof.type)},
          {"offset", storm_proof.offset},
          {"value", hex(storm_proof.value)},
          {"taken", storm_proof.taken},
          {"given", storm_proof.given},
          {"steps", array_of(storm_proof.witnesses, call_json)}};
}

OrderedJson interleaving_json(const Witness& witness, const Notation& notation) {
  const Interleaving& interleaving = witness.interleaving.value();
  const auto event_json = [&](const NarratedEvent& event) {
    const Step& step = witness.scenario.steps.at(event.step);
    return OrderedJson{
        {"thread", step.thread},           {"call", notation.call(step)},
        {"action", name_of(event.action)}, {"text", event_text(witness.scenario, event, notation)},
        {"file", event.source.file},       {"line", event.source.line}};
  };
  return {{"switches", switches_in(interleaving.schedule.choices)},
          {"fewest", interleaving.fewest_switches},
          {"steps", array_of(interleaving.events, event_json)}};
}

OrderedJson witness_json(const Entries& entries, const Witness& witness) {
  const Scenario& scenario = witness.scenario;
  const Notation notation(entries, scenario);
  OrderedJson json{{"initial", hex(scenario.initial)}, {"threads", OrderedJson::array()}};
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    json["threads"][step.thread].push_back(step_json(
        entries, step, witness.outcome ? &witness.outcome->replies[i] : nullptr, notation));
  }
  if (witness.outcome) {
    json["final"] = hex(witness.outcome->final);
  }
  json.update({{"seen", witness.seen}, {"rounds", witness.rounds}, {"shrunk", witness.shrunk}});
  if (witness.storm_proof) {
    json["storm"] = storm_proof_json(entries, *witness.storm_proof, notation);
  }
  if (const auto& unmet = witness.unmet) {
    json["required"] = {{"policy", name_of(unmet->required.policy)},
                        {"side", name_of(unmet->required.side)}};
  }
  if (witness.interleaving) {
    json["interleaving"] = interleaving_json(witness, notation);
  }
  if (!witness.detail.empty()) {
    json["detail"] = witness.detail;
  }
  return json;
}

}  // namespace

OrderedJson entry_json(const Entries& entries, EntryIndex index) {
  const Entry& entry = entries.at(index);
  OrderedJson json{{"operation", operation_label(entry).name},
                   {"type", type_label(entry).name},
                   {"cxx_type", entry.cxx_type},
                   {"listing", key_of(entries, index).listing},
                   {"returns", name_of(entry.form)},
                   {"file", entry.file},
                   {"line", entry.line}};
  if (is_user_defined(entry.operation)) {
    json["user_operation"] = true;
  }
  if (entry.has_user_type()) {
    json["stored_as"] = name_of(entry.type);
  }
  return json;
}

OrderedJson entries_json(const Entries& entries, const EntrySet& entry_set) {
  return array_of(entry_set, [&](EntryIndex index) { return entry_json(entries, index); });
}

OrderedJson race_json(const Entries& entries, const DataRace& race) {
  const auto access_json = [](const RacingAccess& access) {
    return OrderedJson{{"access", name_of(access.action)},
                       {"file", access.source.file},
                       {"line", access.source.line}};
  };
  return {{"summary", race_text(race.accesses)},
          {"entries", entries_json(entries, entries_in(race.scenario))},
          {"accesses", array_of(race.accesses, access_json)}};
}

OrderedJson finding_json(const Request& request, const Result& result, const Finding& finding) {
  const Entries& entries = result.description.entries;
  std::vector<Case> broken = all_of<Case>();
  std::erase_if(broken, [&](Case contract) { return !implies(contract, finding.weakest); });
  OrderedJson json{{"id", finding.id},
                   {"kind", name_of(finding.witness.kind)},
                   {"summary", headline(entries, finding)},
                   {"breaks", array_of(broken, number_of)},
                   {"engine", name_of(finding.witness.engine)},
                   {"witness", witness_json(entries, finding.witness)},
                   {"shown_by", array_of(finding.entry_sets,
                                         [&](const EntrySet& entry_set) {
                                           return entries_json(entries, entry_set);
                                         })},
                   {"proof", proof_text(entries, finding)},
                   {"again", shell_text(command_to_repeat(request, result, finding))}};
  if (finding.expected) {
    json["expected"] = *finding.expected;
  }
  return json;
}

}  // namespace atomverify
