#include <fmt/format.h>
#include <sys/utsname.h>

#include <nlohmann/json.hpp>

#include "host/cores.hpp"
#include "report/evidence_text.hpp"
#include "report/finding_text.hpp"
#include "report/interleaving_text.hpp"
#include "report/json_report.hpp"
#include "report/notation.hpp"
#include "saved/report_file.hpp"

namespace atomverify {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <class Range, class Convert>
OrderedJson array_of(const Range& range, Convert convert) {
  OrderedJson array = OrderedJson::array();
  for (const auto& item : range) {
    array.push_back(convert(item));
  }
  return array;
}

/// A string, because many JSON readers round integers above 2^53.
std::string hex(Bits bits) { return fmt::format("0x{:x}", bits); }

OrderedJson entry_json(const Entries& entries, EntryIndex index) {
  const Entry& entry = entries.at(index);
  return {{"operation", name_of(entry.operation)},
          {"type", name_of(entry.type)},
          {"cxx_type", entry.cxx_type},
          {"listing", key_of(entries, index).listing},
          {"returns", name_of(entry.form)},
          {"file", entry.file},
          {"line", entry.line}};
}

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

OrderedJson breach_json(const Entries& entries, const Breach& breach, const Notation& notation) {
  const auto call_json = [&](const WitnessCall& call) {
    OrderedJson json = step_json(entries, call.step, &call.reply, notation);
    json["thread"] = call.lane;
    return json;
  };
  return {{"flaw", name_of(breach.flaw)}, {"threads", breach.lanes},
          {"calls", breach.calls},        {"final", hex(breach.final)},
          {"type", name_of(breach.type)}, {"offset", breach.offset},
          {"value", hex(breach.value)},   {"taken", breach.taken},
          {"given", breach.given},        {"steps", array_of(breach.witnesses, call_json)}};
}

OrderedJson interleaving_json(const Defect& defect, const Notation& notation) {
  const Interleaving& interleaving = defect.interleaving.value();
  const auto move_json = [&](const Move& move) {
    const Step& step = defect.scenario.steps.at(move.step);
    return OrderedJson{
        {"thread", step.thread},          {"call", notation.call(step)},
        {"action", name_of(move.action)}, {"text", move_text(defect.scenario, move, notation)},
        {"file", move.source.file},       {"line", move.source.line}};
  };
  return {{"switches", switches_in(interleaving.schedule.turns)},
          {"fewest", interleaving.fewest_switches},
          {"steps", array_of(interleaving.moves, move_json)}};
}

OrderedJson cast_json(const Entries& entries, const Cast& cast) {
  return array_of(cast, [&](EntryIndex index) { return entry_json(entries, index); });
}

OrderedJson race_json(const Entries& entries, const DataRace& race) {
  const auto access_json = [](const RacingAccess& access) {
    return OrderedJson{{"access", name_of(access.action)},
                       {"file", access.source.file},
                       {"line", access.source.line}};
  };
  return {{"summary", race_text(race.accesses)},
          {"entries", cast_json(entries, cast_of(race.scenario))},
          {"accesses", array_of(race.accesses, access_json)}};
}

OrderedJson witness_json(const Entries& entries, const Defect& defect) {
  const Scenario& scenario = defect.scenario;
  const Notation notation(scenario);
  OrderedJson json{{"initial", hex(scenario.initial)}, {"threads", OrderedJson::array()}};
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    json["threads"][step.thread].push_back(
        step_json(entries, step, defect.outcome ? &defect.outcome->replies[i] : nullptr, notation));
  }
  if (defect.outcome) {
    json["final"] = hex(defect.outcome->final);
  }
  json.update({{"seen", defect.seen}, {"rounds", defect.rounds}, {"shrunk", defect.shrunk}});
  if (defect.breach) {
    json["storm"] = breach_json(entries, *defect.breach, notation);
  }
  if (defect.interleaving) {
    json["interleaving"] = interleaving_json(defect, notation);
  }
  if (!defect.detail.empty()) {
    json["detail"] = defect.detail;
  }
  return json;
}

OrderedJson finding_json(const Request& request, const Result& result, const Finding& finding) {
  const Entries& entries = result.description.entries;
  std::vector<Case> broken = all_of<Case>();
  std::erase_if(broken, [&](Case contract) { return !implies(contract, finding.weakest); });
  return {{"id", finding.id},
          {"kind", name_of(finding.witness.symptom)},
          {"summary", headline(entries, finding)},
          {"breaks", array_of(broken, number_of)},
          {"engine", name_of(finding.witness.engine)},
          {"witness", witness_json(entries, finding.witness)},
          {"shown_by",
           array_of(finding.casts, [&](const Cast& cast) { return cast_json(entries, cast); })},
          {"proof", proof_text(entries, finding)},
          {"again", shell_text(command_to_repeat(request, result, finding))}};
}

OrderedJson totals_json(const RaceTotals& totals) {
  return {{"scenarios", totals.scenarios},
          {"rounds", totals.rounds},
          {"operations", totals.operations},
          {"control_rounds", totals.control_rounds},
          {"control_catches", totals.control_catches},
          {"seconds", totals.seconds}};
}

OrderedJson case_json(const Result& result, CaseVerdict each) {
  OrderedJson json{{"case", number_of(each.contract)}, {"verdict", name_of(each.verdict)}};
  if (result.stress) {
    const Coverage& coverage = result.stress->coverage(each.contract);
    json["pairs"] = {{"total", coverage.pairs},
                     {"held", coverage.held},
                     {"set_aside", coverage.set_aside},
                     {"without_evidence", coverage.lacking()},
                     {"fewest_control_catches", coverage.fewest_catches}};
  }
  return json;
}

OrderedJson evidence_json(const Result& result) {
  OrderedJson json = OrderedJson::object();
  if (result.uses(Engine::sequential)) {
    json["sequential"] = {{"entries", result.sequential.entries_finished},
                          {"calls", result.sequential.calls}};
  }
  if (result.stress) {
    json["stress"] = totals_json(result.stress->totals);
  }
  if (const auto& storm = result.storm) {
    json["storm"] = totals_json(storm->totals);
    json["storm"].update({{"pairs", storm->pairs},
                          {"pairs_stormed", storm->pairs_stormed},
                          {"most_calls", storm->most_calls},
                          {"most_threads", storm->most_lanes}});
  }
  if (const auto& explore = result.explore) {
    const auto stage_json = [&](Depth depth) {
      const StageEvidence& stage = explore->stages.at(static_cast<std::size_t>(depth));
      return OrderedJson{{"bounds", name_of(depth)},
                         {"pairs", stage.pairs},
                         {"pairs_exhausted", stage.pairs_exhausted},
                         {"scenarios", stage.scenarios}};
    };
    json["explore"] = {{"schedules", explore->schedules},
                       {"stages", array_of(all_of<Depth>(), stage_json)},
                       {"longest_spin", longest_spin},
                       {"spurious_failures", explore->spurious_failures},
                       {"seconds", explore->seconds}};
  }
  if (const auto& tsan = result.tsan) {
    json["tsan"] = {{"pairs", tsan->pairs},
                    {"pairs_watched", tsan->pairs_watched},
                    {"scenarios", tsan->scenarios},
                    {"control_caught", tsan->control_caught}};
  }
  return json;
}

OrderedJson adapter_json(const AdapterOptions& adapter, const Module& module) {
  return {{"file", adapter.file},
          {"include_folders", adapter.include_folders},
          {"definitions", adapter.definitions},
          {"sources", adapter.sources},
          {"compiler", adapter.compiler},
          {"flags", adapter.flags},
          {"device_compiler", adapter.device_compiler},
          {"device_flags", adapter.device_flags},
          {"directory", adapter.directory.string()},
          {"command", shell_text(module.command)},
          {"from_cache", module.from_cache}};
}

OrderedJson result_json(const Request& request, const Result& result) {
  const Entries& entries = result.description.entries;
  OrderedJson json{{"backend", name_of(result.backend)},
                   {"subject", result.subject.name},
                   {"verdict", name_of(result.verdict)}};
  if (result.error) {
    json["error"] = *result.error;
  }
  json["reasons"] = result.unavailable ? std::vector{*result.unavailable} : result.reasons;
  json["skipped"] = result.skipped;
  json["interrupted"] = result.interrupted;
  if (result.subject.module) {
    json["module"] = result.subject.module->string();
  }
  if (result.subject.adapter) {
    json["adapter"] = adapter_json(*result.subject.adapter, result.module);
  }
  if (const Platform& platform = result.description.platform; is_device(result.backend)) {
    json["device"] = {{"name", platform.device},
                      {"architecture", platform.architecture},
                      {"choice", result.device.name},
                      {"memory", name_of(result.device.memory)},
                      {"scope", name_of(result.device.scope)}};
  }
  if (is_emulated(result.backend)) {
    json.update({{"emulated", true}, {"architecture", result.architecture}});
  }
  json["compiler"] = result.description.platform.compiler;
  json["engines"] = array_of(result.engines, name_of<Engine>);
  json["cases"] = array_of(result.cases, [&](CaseVerdict each) { return case_json(result, each); });
  if (!result.replays.empty()) {
    json["replays"] = array_of(result.replays, [](const ReplayVerdict& replay) {
      OrderedJson evidence = totals_json(replay.evidence.totals);
      evidence["schedules"] = replay.evidence.schedules;
      return OrderedJson{
          {"id", replay.id}, {"verdict", name_of(replay.verdict)}, {"evidence", evidence}};
    });
  }
  json["evidence"] = evidence_json(result);
  json["evidence_text"] = array_of(evidence_rows(request, result), [](const EvidenceRow& row) {
    return OrderedJson{{"label", row.label}, {"text", row.text}};
  });
  json["not_covered"] = array_of(result.gaps, [&](const Gap& gap) {
    return OrderedJson{{"engine", gap.engine ? name_of(*gap.engine) : "all"},
                       {"entries", cast_json(entries, gap.cast)},
                       {"why", gap.why}};
  });
  if (result.tsan) {
    json["races"] =
        array_of(result.races, [&](const DataRace& race) { return race_json(entries, race); });
  }
  json["findings"] = array_of(
      result.findings, [&](const Finding& each) { return finding_json(request, result, each); });
  json["entries"] = cast_json(entries, result.selected);
  return json;
}

OrderedJson machine_json() {
  utsname system{};
  uname(&system);
  return {{"system", fmt::format("{} {}", system.sysname, system.release)},
          {"architecture", system.machine},
          {"cores", usable_cores().size()}};
}

}  // namespace

std::string json_text(const Report& report) {
  OrderedJson json{{"schema", report_schema}, {"verdict", name_of(report.verdict())}};
  if (report.error) {
    json["error"] = *report.error;
  }
  json.update({{"version", ATOMVERIFY_VERSION},
               {"command", shell_text(report.command)},
               {"seed", report.request.seed},
               {"threads", report.request.threads},
               {"seconds", report.elapsed.count()},
               {"machine", machine_json()}});
  json["results"] = array_of(report.results,
                             [&](const Result& each) { return result_json(report.request, each); });
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace atomverify
